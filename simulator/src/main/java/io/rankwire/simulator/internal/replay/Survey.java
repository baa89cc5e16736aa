package io.rankwire.simulator.internal.replay;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Measures how near the selector's choice comes to the best algorithm, over a grid of calls on one kind of fabric. */
public final class Survey {
    private static final List<Collective> COLLECTIVES = List.of(
            Collective.ALL_REDUCE,
            Collective.BCAST,
            Collective.REDUCE,
            Collective.ALL_GATHER,
            Collective.REDUCE_SCATTER,
            Collective.ALL_TO_ALL,
            Collective.BARRIER);
    private static final long[] SIZES = {8, 4 << 10, 256 << 10, 16 << 20};
    private static final int[] RANKS = {7, 16, 61, 128, 257, 1024};

    private Survey() {}

    /** The usual rank counts, up to {@code mostRanks}. The selector's allowances were fitted on them. */
    public static List<Integer> rankCounts(int mostRanks) {
        return IntStream.concat(IntStream.of(RANKS).filter(count -> count < mostRanks), IntStream.of(mostRanks))
                .boxed()
                .toList();
    }

    /** Prints a line for each cell, and then a summary. */
    public static void run(
            List<Integer> rankCounts, java.util.function.IntFunction<Scenario> scenarios, PrintStream out) {
        List<Double> ratios = new ArrayList<>();
        out.printf(
                "%-14s %5s %9s  %-28s %10s  %-28s %6s%n",
                "collective", "ranks", "bytes", "chosen", "us", "best", "ratio");
        for (int ranks : rankCounts) {
            Scenario scenario = scenarios.apply(ranks);
            for (Collective collective : COLLECTIVES) {
                for (long bytes : collective == Collective.BARRIER ? new long[] {0} : SIZES) {
                    List<Outcome> all = scenario.runAll(collective, bytes, Replay.MAX_STEPS / 2);
                    String name = scenario.planner.choose(scenario.call(collective, bytes));
                    Outcome chosen = all.stream()
                            .filter(one -> one.algorithm().equals(name))
                            .findFirst()
                            .orElseGet(() -> scenario.run(collective, bytes, name));
                    Outcome best =
                            all.stream().reduce(chosen, (one, other) -> other.nanos() < one.nanos() ? other : one);
                    ratios.add(best.nanos() == 0 ? 1 : chosen.nanos() / best.nanos());
                    out.printf(
                            Locale.ROOT,
                            "%-14s %5d %9d  %-28s %10.1f  %-28s %6.2f%n",
                            Algorithms.key(collective),
                            ranks,
                            bytes,
                            name,
                            chosen.nanos() / 1000,
                            best.algorithm(),
                            ratios.getLast());
                }
            }
        }
        out.printf(
                Locale.ROOT,
                "within 10%% of the best in %d of %d cells; the worst takes %.2f times as long%n",
                ratios.stream().filter(ratio -> ratio <= 1.1).count(),
                ratios.size(),
                Collections.max(ratios));
    }
}
