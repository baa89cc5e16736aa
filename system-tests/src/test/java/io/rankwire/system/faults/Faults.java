package io.rankwire.system.faults;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Programs that lose ranks and links, disagree, or are timed. Each checks its own data. */
public final class Faults {
    private Faults() {}

    public static void main(String[] args) throws Exception {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            switch (args[0]) {
                case "survive" -> survive(world, Long.parseLong(args[1]));
                case "mismatches" -> mismatches(world);
                case "straggler" -> straggler(world);
                case "reset" -> reset(world);
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    /** One or two ranks are killed at seeded moments. The rest go on until they have shrunk and done more rounds. */
    private static void survive(Communicator world, long seed) throws IOException {
        var random = new SplittableRandom(seed);
        int first = random.nextInt(world.size());
        int second = random.nextBoolean() ? first : random.nextInt(world.size());
        double delay = random.nextDouble(0.4);
        try {
            world.barrier();
        } catch (RankFailedException early) { // A rank that has left the barrier may die before the others have.
            world.revoke();
        }
        if (world.rank() == first || world.rank() == second) {
            killAfter(delay + (world.rank() == first ? 0 : random.nextDouble(0.05)));
        }
        int survivors = world.size() - (first == second ? 1 : 2);
        Communicator comm = world;
        long rounds = 0;
        for (int left = 10; left > 0 && rounds < 10_000_000; ) {
            boolean succeeded = true;
            try {
                for (int i = 0; i < 4; i++) round(comm, 1 << (int) ((4 * rounds + i) * 7 % 19));
            } catch (RankFailedException e) {
                comm.revoke();
                succeeded = false;
            }
            if (!comm.agree(succeeded)) comm = comm.shrink();
            else if (comm.size() == survivors) left--;
            rounds++;
        }
        System.out.println(comm.size() + " survive after " + rounds + " rounds");
    }

    /** Has this process killed. */
    public static void killAfter(double seconds) throws IOException {
        String pid = Long.toString(ProcessHandle.current().pid());
        new ProcessBuilder("sh", "-c", "sleep $0; kill -9 $1", String.format(Locale.ROOT, "%.3f", seconds), pid)
                .start();
    }

    public static void round(Communicator comm, int count) {
        int size = comm.size();
        int[] mine = IntStream.range(0, count).map(i -> i + comm.rank()).toArray();
        int[] got = new int[count];
        int source = (comm.rank() + size - 1) % size;
        comm.sendRecv(Span.of(mine), (comm.rank() + 1) % size, Span.of(got), source, 0);
        for (int i = 0; i < count; i++) check(got[i] == i + source);
        comm.allReduce(Span.of(mine), Span.of(got), Op.SUM);
        for (int i = 0; i < count; i++) check(got[i] == size * i + size * (size - 1) / 2);
    }

    private static void mismatches(Communicator world) {
        boolean odd = world.rank() == 3;
        List<Consumer<Communicator>> calls = List.of(
                comm -> comm.allReduce(Span.of(new double[odd ? 1000 : 1 << 20]), Op.SUM),
                comm -> comm.allReduce(odd ? Span.of(new int[4]) : Span.of(new float[4]), Op.SUM),
                comm -> comm.allReduce(1, odd ? Op.MAX : Op.SUM),
                comm -> comm.bcast(1, odd ? 0 : 3),
                comm -> (odd ? comm.bcastAsync(Span.of(new int[1]), 3) : comm.barrierAsync()).await());
        for (Consumer<Communicator> call : calls) {
            try (Communicator comm = world.dup()) {
                world.barrier();
                call.accept(comm);
                comm.barrier();
            } catch (CollectiveMismatchException e) {
                System.out.println(e.getMessage());
            }
            world.barrier();
        }
    }

    private static void straggler(Communicator world) throws InterruptedException {
        Thread.currentThread().setName("a \"quoted\"\n\\name");
        for (int i = 0; i < 5; i++) {
            if (world.rank() == 2) Thread.sleep(400);
            world.barrier();
            round(world, 1000);
            world.barrierAsync().await();
        }
    }

    /** The connection is reset under traffic, and so is every new one. Both ends must fail, and neither may have got anything wrong. */
    private static void reset(Communicator world) throws Exception {
        round(world, 1);
        if (world.rank() == 1) {
            String rule = "add table inet cut; add chain inet cut in { type filter hook input priority 0; };"
                    + " add rule inet cut in iifname ib0 meta l4proto tcp tcp flags != rst reject with tcp reset";
            new ProcessBuilder("nft", rule).inheritIO().start();
        }
        try {
            for (int i = 0; i < 100_000; i++) round(world, 1 << i % 18);
        } catch (RankFailedException e) {
            System.out.println(e.getMessage());
            Thread.sleep(Duration.ofSeconds(8)); // Or the other would hear of this rank's close instead.
        }
    }

    private static void check(boolean right) {
        if (!right) throw new AssertionError("wrong data");
    }
}
