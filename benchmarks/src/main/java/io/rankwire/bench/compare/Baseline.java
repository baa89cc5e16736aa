package io.rankwire.bench.compare;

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
import java.util.List;
import java.util.Locale;

/**
 * Rankwire's side of the comparison, which measures and prints what {@code native/mpi_baseline.c} does. Its arguments
 * are the memory, the operations with commas between them, and the sizes. One JVM runs them all.
 */
public final class Baseline {
    private static final int COLD_CALLS = 1000;

    private Baseline() {}

    public static void main(String[] args) {
        Memory memory = Memory.valueOf(args[0].toUpperCase(Locale.ROOT));
        List<Long> sizes = List.of(args).subList(2, args.length).stream()
                .map(Long::valueOf)
                .toList();
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            if (args[1].equals("start")) {
                world.barrier();
                return;
            }
            var stopwatch = new Stopwatch(world);
            if (args[1].equals("cold")) {
                Workload workload = workload(world, Operation.ALLREDUCE, sizes.getFirst(), memory);
                report(world, "cold", sizes.getFirst(), stopwatch.secondsPerRun(workload, COLD_CALLS), workload);
                return;
            }
            if (Boolean.getBoolean("mixed")) MixedUse.run(world);
            for (String name : args[1].split(",", -1)) {
                Operation operation = Operation.named(name);
                stopwatch.warmUp(workload(world, operation, sizes.getFirst(), memory));
                for (long bytes : Grid.sizesOf(name, sizes)) {
                    Workload workload = workload(world, operation, bytes, memory);
                    report(
                            world,
                            operation.toString(),
                            bytes,
                            stopwatch.steadySeconds(workload) / operation.messagesPerRun(),
                            workload);
                }
            }
        }
    }

    private static void report(Communicator world, String name, long bytes, double seconds, Workload workload) {
        if (workload.countWrong() > 0) throw new AssertionError(name + " of " + bytes + " bytes went wrong");
        if (world.rank() == 0)
            System.out.printf(Locale.ROOT, "%s %d %d %.3f%n", name, world.size(), bytes, seconds * 1e6);
    }

    private static Workload workload(Communicator world, Operation operation, long bytes, Memory memory) {
        long count = operation == Operation.BARRIER ? 0 : bytes / Float.BYTES;
        return new Workload(
                world, new Case(operation, count, Element.FLOAT, Reduction.SUM, Case.ROTATING, memory, false));
    }
}
