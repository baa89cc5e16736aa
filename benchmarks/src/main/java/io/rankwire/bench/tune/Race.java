package io.rankwire.bench.tune;

import io.rankwire.Communicator;
import io.rankwire.bench.Case;
import io.rankwire.bench.Element;
import io.rankwire.bench.Median;
import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.bench.Reduction;
import io.rankwire.bench.Stopwatch;
import io.rankwire.bench.Workload;
import io.rankwire.internal.api.comm.AlgorithmTrials;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Load;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Times all algorithms for one call. They take turns, so that a slow moment of the machine hits all alike. */
record Race(Communicator world, Collective collective, long count, Memory memory) {
    private static final int ROUNDS = 11;
    private static final double BATCH_SECONDS = 0.002;

    /** An algorithm this far behind in each of the first rounds is not timed again. */
    private static final double HOPELESS = 5;

    private static final int FIRST_ROUNDS = 3;

    static Race of(Communicator world, Collective collective, long bytes, Memory memory) {
        long blocks = Operation.named(collective.method()).hasBlocks() ? world.size() : 1;
        long count = collective == Collective.BARRIER ? 0 : Math.max(1, bytes / blocks / Float.BYTES);
        return new Race(world, collective, count, memory);
    }

    /** Of the whole vector, or of all blocks together. */
    long bytes() {
        return subject().bytes(world.size());
    }

    String choice() {
        return AlgorithmTrials.choice(world, call());
    }

    /** The median nanoseconds of each algorithm, the same on all ranks. */
    Map<String, Double> run(double warmSeconds) {
        List<String> names = AlgorithmTrials.fitting(world, call());
        var stopwatch = new Stopwatch(world);
        var buffers = new Workload(world, subject());
        List<Communicator> copies = new ArrayList<>();
        for (String name : names) copies.add(AlgorithmTrials.forcing(world, call(), name));
        double[][] seconds = new double[names.size()][ROUNDS];
        long[] runs = new long[names.size()];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < names.size(); i++) {
                Workload workload = buffers.on(copies.get(i));
                if (round == 0) runs[i] = stopwatch.runsFor(workload, BATCH_SECONDS, warmSeconds / names.size());
                seconds[i][round] = round >= FIRST_ROUNDS && isHopeless(seconds[i], seconds)
                        ? seconds[i][round % FIRST_ROUNDS]
                        : stopwatch.secondsPerRun(workload, runs[i]);
            }
        }
        // Each time is set against the winner's in the same round, which takes the machine's changing speed out.
        double[] winner = Collections.min(List.of(seconds), Comparator.comparingDouble(Median::of));
        Map<String, Double> medians = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (buffers.on(copies.get(i)).countWrong() > 0)
                throw new AssertionError(names.get(i) + " gave a wrong result");
            copies.get(i).close();
            double[] ratios = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) ratios[round] = seconds[i][round] / winner[round];
            medians.put(names.get(i), 1e9 * Median.of(winner) * Median.of(ratios));
        }
        return medians;
    }

    private static boolean isHopeless(double[] own, double[][] all) {
        return IntStream.range(0, FIRST_ROUNDS)
                .allMatch(round -> Arrays.stream(all).anyMatch(other -> own[round] > HOPELESS * other[round]));
    }

    private Call call() {
        return Load.call(collective, bytes(), world.size(), true);
    }

    private Case subject() {
        return new Case(
                Operation.named(collective.method()),
                count,
                Element.FLOAT,
                Reduction.SUM,
                Case.ROTATING,
                memory,
                false);
    }
}
