package io.rankwire.system.rdma;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import java.util.Arrays;
import java.util.List;

/** Programs for simulated jobs, chosen by the first argument. */
final class Simulated {
    private static int mine;

    private Simulated() {}

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            if (args[0].equals("mean")) {
                System.out.println(means(world));
                return;
            }
            mine += world.rank();
            if (args[0].equals("throw") && world.rank() == 2) throw new IllegalStateException("the first cause");
            world.barrier();
            long start = System.nanoTime();
            int sum = world.allReduce(mine, Op.SUM);
            long nanos = System.nanoTime() - start;
            long product = world.allReduce(2L, Op.PRODUCT);
            Request arrival = world.recvAsync(Span.of(new int[1]), (world.rank() + 1) % world.size(), 0);
            world.send(Span.of(new int[1]), (world.rank() + world.size() - 1) % world.size(), 0);
            while (!arrival.isDone()) Thread.onSpinWait();
            System.out.print(job.hostName() + " " + sum);
            System.out.println(" " + product + " in " + nanos / 1000 + " us");
        }
        System.exit(0);
    }

    /** Each of these sums overflows its type, but for the last. The two vectors are long enough for a vote. */
    private static List<Number> means(Communicator world) {
        float[] huge = new float[20_000];
        Arrays.fill(huge, Float.MAX_VALUE);
        world.allReduce(Span.of(huge), Op.AVERAGE);
        float[] small = new float[20_000];
        Arrays.fill(small, world.rank());
        world.allReduce(Span.of(small), Op.AVERAGE);
        return List.of(
                world.allReduce(Integer.MAX_VALUE, Op.AVERAGE),
                world.allReduce(Long.MIN_VALUE, Op.AVERAGE),
                world.allReduce(Double.MAX_VALUE, Op.AVERAGE),
                huge[huge.length - 1],
                small[small.length - 1]);
    }
}
