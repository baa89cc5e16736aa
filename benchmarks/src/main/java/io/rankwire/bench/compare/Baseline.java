package io.rankwire.bench.compare;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.bench.Case;
import io.rankwire.bench.Element;
import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.bench.Reduction;
import io.rankwire.bench.Stopwatch;
import io.rankwire.bench.Workload;
import java.io.DataInput;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/**
 * Rankwire's side of the comparison in turns. Its arguments are those of {@code native/mpi_baseline.c}. The property
 * {@code memory} says where its data lies. With {@code early}, a list of sizes, it warms up on those for a fixed time
 * in place of waiting for the compiler.
 */
public final class Baseline {
    static final int EARLY_SECONDS = 2;

    /** The most time to wait for the compiler at an operation's first cell. Each later cell may take half as long. */
    private static final double WARM_SECONDS = Integer.getInteger("patience", 8);

    private final Communicator world;
    private final Memory memory;
    private final Stopwatch stopwatch;

    private Baseline(Communicator world, Memory memory) {
        this.world = world;
        this.memory = memory;
        this.stopwatch = new Stopwatch(world);
    }

    public static void main(String[] args) throws IOException {
        try (Job job = Rankwire.join()) {
            Memory memory = Memory.valueOf(System.getProperty("memory", "heap").toUpperCase(Locale.ROOT));
            new Baseline(job.world(), memory).takeTurns(args[1], args[0].equals("rewriting"));
        }
    }

    /** Serves a {@link Contender}. */
    private void takeTurns(String pipe, boolean rewrites) throws IOException {
        if (Boolean.getBoolean("mixed")) MixedUse.run(world);
        world.barrier();
        answer(0);
        String early = System.getProperty("early");
        Set<Operation> warm = EnumSet.noneOf(Operation.class);
        try (var orders = new RandomAccessFile(pipe, "r")) {
            for (String order = next(orders); !order.equals("end"); ) {
                String cell = order;
                String[] words = cell.split(" ", -1);
                Operation operation = Operation.named(words[0]);
                if (warm.add(operation)) {
                    if (early != null) warmUpBriefly(operation, early.split(",", -1));
                    else stopwatch.warmUp(workload(operation, Long.BYTES), WARM_SECONDS);
                }
                Workload workload = workload(operation, Long.parseLong(words[1]));
                Runnable timed = rewrites ? workload.rewriting() : workload;
                long runs = stopwatch
                        .settle(timed, early != null ? 0 : WARM_SECONDS / 2)
                        .runs();
                check(workload, cell);
                do {
                    stopwatch.secondsPerRun(timed, runs / 4); // The other contenders have had the caches.
                    answer(stopwatch.secondsPerRun(timed, runs) / operation.messagesPerRun());
                    order = next(orders);
                } while (order.equals(cell));
                check(workload, cell);
            }
        }
    }

    private void warmUpBriefly(Operation operation, String[] sizes) {
        for (String bytes : sizes)
            stopwatch.runsFor(workload(operation, Long.parseLong(bytes)), 0.01, (double) EARLY_SECONDS / sizes.length);
    }

    private static String next(DataInput orders) throws IOException {
        byte[] order = new byte[Contender.ORDER_BYTES];
        orders.readFully(order);
        return new String(order, US_ASCII).strip();
    }

    private static void check(Workload workload, String cell) {
        if (workload.countWrong() > 0) throw new AssertionError(cell + " went wrong");
    }

    private void answer(double seconds) {
        if (world.rank() == 0) System.out.println(seconds * 1e6);
    }

    private Workload workload(Operation operation, long bytes) {
        long count = operation == Operation.BARRIER ? 0 : bytes / Float.BYTES;
        return new Workload(
                world, new Case(operation, count, Element.FLOAT, Reduction.SUM, Case.ROTATING, memory, false));
    }
}
