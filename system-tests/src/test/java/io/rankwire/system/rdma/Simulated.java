package io.rankwire.system.rdma;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;

/** Programs for simulated jobs, chosen by the first argument. */
final class Simulated {
    private static int mine;

    private Simulated() {}

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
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
}
