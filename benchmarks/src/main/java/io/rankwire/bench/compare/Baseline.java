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

/** Rankwire's side of the comparison. Its arguments are the memory, and then those of {@code native/mpi_baseline.c}. */
public final class Baseline {
    private static final int COLD_CALLS = 1000;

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
            if (args[1].equals("start")) {
                job.world().barrier();
                return;
            }
            var baseline = new Baseline(job.world(), Memory.valueOf(args[0].toUpperCase(Locale.ROOT)));
            if (args[1].equals("cold")) baseline.cold(Long.parseLong(args[2]));
            else baseline.takeTurns(args[2]);
        }
    }

    private void cold(long bytes) {
        Workload workload = workload(Operation.ALLREDUCE, bytes);
        double seconds = stopwatch.secondsPerRun(workload, COLD_CALLS);
        check(workload, "cold");
        answer(seconds);
    }

    /** Serves a {@link Contender}. */
    private void takeTurns(String pipe) throws IOException {
        if (Boolean.getBoolean("mixed")) MixedUse.run(world);
        world.barrier();
        answer(0);
        Set<Operation> warm = EnumSet.noneOf(Operation.class);
        try (var orders = new RandomAccessFile(pipe, "r")) {
            for (String order = next(orders); !order.equals("end"); ) {
                String cell = order;
                String[] words = cell.split(" ", -1);
                Operation operation = Operation.named(words[0]);
                if (warm.add(operation)) stopwatch.warmUp(workload(operation, Long.BYTES));
                Workload workload = workload(operation, Long.parseLong(words[1]));
                long runs = stopwatch.steadyRuns(workload);
                check(workload, cell);
                do {
                    stopwatch.secondsPerRun(workload, runs / 4); // The other contenders have had the caches.
                    answer(stopwatch.secondsPerRun(workload, runs) / operation.messagesPerRun());
                    order = next(orders);
                } while (order.equals(cell));
                check(workload, cell);
            }
        }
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
