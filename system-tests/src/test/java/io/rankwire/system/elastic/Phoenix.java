package io.rankwire.system.elastic;

import io.rankwire.Bridge;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.WaitTimeoutException;
import io.rankwire.system.faults.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Programs that replace ranks, grow and spawn. Each checks its own data. */
public final class Phoenix {
    private static final Duration LONG = Duration.ofSeconds(60);

    private Phoenix() {}

    public static void main(String[] args) throws IOException {
        if (args[0].equals("crash-loop") && Files.exists(Path.of(args[1]))) System.exit(7);
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            switch (args[0]) {
                case "kills" -> survive(job, Integer.parseInt(args[1]), Long.parseLong(args[2]));
                case "crash-loop" -> crashLoop(world, Path.of(args[1]));
                case "grow" -> grow(job, Integer.parseInt(args[1]));
                case "throw" -> {
                    if (world.rank() == 1 && !job.joinedLate()) throw new IllegalStateException("first cause");
                    System.out.println("sum " + (job.joinedLate() ? world : world.repair(LONG)).allReduce(1, Op.SUM));
                }
                case "late-failure" -> {
                    world.barrier();
                    if (world.rank() == 1) Runtime.getRuntime().halt(5);
                }
                case "deadlock" -> {
                    if (world.rank() == 1 && !job.joinedLate())
                        Runtime.getRuntime().halt(5);
                    Communicator comm = job.joinedLate() ? world : world.repair(LONG);
                    comm.recv(Span.of(new int[1]), 1 - comm.rank(), 8);
                }
                case "move" -> {
                    System.out.println("ready");
                    if (!job.joinedLate()) awaitLoss(world);
                    Communicator comm = job.joinedLate() ? world : world.repair(LONG);
                    System.out.println(comm.allGather(job.hostName(), Codec.STRING));
                }
                case "spawn" -> spawn(world);
                case "child" -> {
                    Communicator both = job.parent().orElseThrow().merge(true);
                    both.allGather(args[1], Codec.STRING);
                }
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    private static void awaitLoss(Communicator world) {
        try {
            for (int i = 0; i < 100_000; i++) {
                world.barrier();
                LockSupport.parkNanos(10_000_000);
            }
        } catch (RankFailedException e) {
            world.revoke();
        }
    }

    /**
     * Works until so many processes have been replaced. The victims of each wave are killed at seeded moments: one, or a second
     * soon after it, and so in the repair. Rank 0 is in a third of the waves, or more.
     */
    private static void survive(Job job, int kills, long seed) throws IOException {
        Communicator comm = job.world();
        int replaced = job.joinedLate() ? -1 : 0;
        int doomed = replaced;
        boolean fresh = job.joinedLate();
        boolean catchUp = true;
        for (int round = 0; replaced < kills && round < 10_000_000; round++) {
            boolean done = true;
            int count = replaced;
            try {
                if (catchUp) {
                    count = comm.allReduce(replaced, Op.MAX) + comm.allReduce(fresh ? 1 : 0, Op.SUM);
                    doomed = comm.allReduce(doomed, Op.MAX);
                    round = 0;
                }
                Faults.round(comm, 1 << round * 7 % 18);
            } catch (RankFailedException e) {
                comm.revoke();
                done = false;
            }
            catchUp = !comm.agree(done);
            if (catchUp) {
                comm = comm.repair(LONG);
                continue;
            }
            replaced = count;
            fresh = false;
            if (replaced == doomed && doomed < kills)
                doomed += doom(comm, kills - doomed, new SplittableRandom(seed * 1000 + doomed));
        }
        System.out.println("rank " + comm.rank() + " of " + comm.size() + " ends after " + replaced + " replacements");
    }

    /** Returns the number of victims. */
    private static int doom(Communicator comm, int most, SplittableRandom random) throws IOException {
        int first = most % 3 == 1 ? 0 : random.nextInt(comm.size());
        int second = most == 1 || random.nextInt(3) > 0 ? first : random.nextInt(comm.size());
        double delay = random.nextDouble(0.1) + (comm.rank() == first ? 0 : random.nextDouble(0.8));
        if (comm.rank() == first || comm.rank() == second) Faults.killAfter(delay);
        return first == second ? 1 : 2;
    }

    private static void crashLoop(Communicator world, Path mark) throws IOException {
        world.barrier();
        if (world.rank() == 1) {
            Files.createFile(mark);
            Runtime.getRuntime().halt(5);
        }
        try {
            world.repair(Duration.ofSeconds(4));
        } catch (WaitTimeoutException e) {
            System.out.println("shrunk to " + world.shrink().size());
        }
        // The job lasts until the test has seen jrun give up.
        if (world.rank() == 0) System.in.readAllBytes();
    }

    private static void grow(Job job, int size) {
        Communicator comm = job.world();
        if (!job.joinedLate()) System.out.println("ready");
        for (int i = 0; i < 3 && comm.size() < size; i++) comm = comm.grow(LONG);
        Faults.round(comm, 100_000);
        System.out.println(comm.rank() + " of " + comm.size() + (job.joinedLate() ? ", late" : ""));
    }

    private static void spawn(Communicator world) {
        for (List<String> wrong : List.of(List.of("-n", "1", "NoSuchClass"), List.of("Phoenix"))) {
            try {
                world.spawn(List.of(wrong), 1, LONG);
            } catch (RankwireException e) {
                System.out.println(e.getMessage());
            }
        }
        String self = Phoenix.class.getName();
        try (Bridge children = world.spawn(
                List.of(List.of("-n", "2", self, "child", "a 'b' $c"), List.of("-n", "1", self, "child", "")),
                0,
                LONG)) {
            System.out.println(children.merge(false).allGather("parent", Codec.STRING));
        }
    }
}
