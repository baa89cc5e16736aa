package io.rankwire.internal.collective.plan.select;

import static io.rankwire.internal.collective.plan.schedule.Collective.ALL_REDUCE;
import static io.rankwire.internal.collective.plan.select.Clusters.crossbar;
import static io.rankwire.internal.collective.plan.select.Clusters.fatTree;
import static io.rankwire.internal.collective.plan.select.Clusters.packed;
import static io.rankwire.internal.collective.plan.select.Clusters.planner;
import static io.rankwire.internal.collective.plan.select.Clusters.shuffled;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.collective.plan.algorithm.hierarchy.SharedMemory;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Seat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The closed forms and the choices that follow, against the real schedules. All times are computed, not measured. */
class CostModelTest {
    private static final Settings DEFAULTS = Settings.defaults();

    @Test
    void theChoiceIsNearTheBestSchedule() {
        List<Planner> planners = List.of(
                planner(new int[12]),
                planner(packed(13, 1)),
                planner(packed(64, 1)),
                planner(packed(16, 4)),
                planner(packed(42, 6)),
                planner(DEFAULTS, shuffled(packed(64, 1), 1), fatTree(64, 8, 4)),
                planner(DEFAULTS, packed(61, 1), fatTree(64, 8, 4)));
        int cells = 0;
        int close = 0;
        for (Planner planner : planners) {
            for (Collective collective : Collective.values()) {
                for (long bytes : new long[] {8, 4 << 10, 256 << 10, 16 << 20}) {
                    double regret = regret(
                            planner,
                            Load.call(collective, bytes, planner.placement().size(), true));
                    assertThat(regret).as("%s of %d bytes", collective, bytes).isLessThan(1.5);
                    cells++;
                    if (regret <= 1.1) close++;
                }
            }
        }
        assertThat(close).isGreaterThanOrEqualTo(cells * 9 / 10);
    }

    @Test
    void aLargeAllReduceSendsLittleOutOfEachHost() {
        long bytes = 64 << 20;
        for (int trial = 0; trial < 6; trial++) {
            int[] layout = trial % 2 == 0 ? packed(16, 4) : shuffled(packed(16, 4), trial);
            int cores = 1 << (trial / 2);
            Planner planner =
                    Clusters.world(Cluster.of(Clusters.facts(DEFAULTS, layout, cores), Clusters.LINKS), false);
            double[] out = new double[4];
            double[] ofRank = new double[16];
            for (int rank = 0; rank < 16; rank++) {
                for (List<Step> round : planner.plan(Load.call(ALL_REDUCE, bytes, 16, true), rank)
                        .schedule()
                        .rounds()) {
                    for (Step step : round) {
                        if (step.kind() != Step.Kind.SEND || layout[step.peer()] == layout[rank]) continue;
                        out[layout[rank]] += (double) step.count();
                        ofRank[rank] += (double) step.count();
                    }
                }
            }
            for (double sent : out) assertThat(sent).isBetween(1.0 * bytes, 1.1 * 2 * 3 / 4 * bytes);
            // On a single core, nothing is gained by sharing the work.
            if (cores > 1) assertThat(ofRank).containsOnly(out[0] / 4);
        }
    }

    @Test
    void topologyMakesUpForRandomPlacement() {
        Call call = Load.call(ALL_REDUCE, 64 << 20, 256, true);
        int[] scattered = shuffled(packed(256, 1), 7);
        Planner aware = planner(DEFAULTS, scattered, fatTree(256, 16, 4));
        Planner tidy = planner(DEFAULTS, packed(256, 1), fatTree(256, 16, 4));
        Planner blind = planner(DEFAULTS.withAll(Map.of("RANKWIRE_TOPOLOGY", "none")), scattered, fatTree(256, 16, 4));
        double time = Replay.nanos(aware.placement(), aware, aware.choose(call), call);
        assertThat(time).isLessThan(1.15 * Replay.nanos(tidy.placement(), tidy, tidy.choose(call), call));
        assertThat(2 * time).isLessThan(Replay.nanos(aware.placement(), blind, blind.choose(call), call));
    }

    @Test
    void aSmallBcastHasNoCliffAtAPowerOfTwo() {
        double[] times = new double[3];
        for (int i = 0; i < 3; i++) {
            Planner planner = planner(packed(127 + i, 1));
            Call call = Load.call(Collective.BCAST, 4, 127 + i, true);
            times[i] = Replay.nanos(planner.placement(), planner, planner.choose(call), call);
        }
        assertThat(times[1] / times[0]).isBetween(0.9, 1.1);
        assertThat(times[2] / times[1]).isBetween(0.9, 1.1);
    }

    @Test
    void thePredictedTimeNeverJumpsWithSize() {
        Planner planner = planner(DEFAULTS, packed(52, 4), fatTree(13, 4, 2));
        for (Collective collective : Collective.values()) {
            double before = predicted(planner, collective, 0);
            for (double bytes = 64; bytes < 1 << 30; bytes *= 1.1) {
                double now = predicted(planner, collective, (long) bytes);
                assertThat(now / before).as("%s at %.0f", collective, bytes).isBetween(0.95, 1.15);
                before = now;
            }
        }
    }

    @Test
    void aReproducibleAllReduceTakesAtMostTwiceTheTime() {
        for (int perHost : new int[] {1, 2, 3, 4, 6, 8, 12, 48}) {
            for (int hosts : new int[] {1, 2, 3, 7, 16, 17, 33}) {
                int[] layout = packed(hosts * perHost, perHost);
                Planner fixed = planner(Clusters.REPRODUCIBLE, layout, crossbar());
                Planner free = planner(layout);
                for (long bytes = 8; bytes < 1 << 28; bytes *= 4) {
                    assertThat(predicted(fixed, ALL_REDUCE, bytes))
                            .as("%d hosts of %d, %d bytes", hosts, perHost, bytes)
                            .isLessThanOrEqualTo(2 * predicted(free, ALL_REDUCE, bytes));
                }
            }
        }
    }

    @Test
    void theSchedulesAgreeWhereHostsCutTheCanonicalOrder() {
        for (int[] layout : List.of(packed(15, 3), packed(60, 6), packed(108, 12))) {
            Planner fixed = planner(Clusters.REPRODUCIBLE, layout, crossbar());
            Planner free = planner(layout);
            for (long bytes : new long[] {1 << 20, 64 << 20}) {
                Call call = Load.call(ALL_REDUCE, bytes, layout.length, true);
                assertThat(Replay.nanos(fixed.placement(), fixed, fixed.choose(call), call))
                        .as("%d ranks, %d bytes", layout.length, bytes)
                        .isLessThan(2 * Replay.nanos(free.placement(), free, free.choose(call), call));
            }
        }
    }

    @Test
    void theModelAgreesThatSharedMemoryWinsOnACrowdedHost() {
        for (int ranks : new int[] {2, 3, 4, 16, 32}) {
            Planner planner =
                    Clusters.world(Cluster.of(Clusters.facts(DEFAULTS, new int[ranks], 2), Clusters.LINKS), true);
            for (Collective collective : Collective.values()) {
                for (long bytes = 8;
                        bytes < 1 << 28 && SharedMemory.isUnrivalled(collective, Seat.Sharing.MEMORY);
                        bytes *= 8) {
                    Candidate direct = planner.candidates(Load.call(collective, bytes, ranks, true))
                            .getFirst();
                    assertThat(direct.name()).isEqualTo("shared-memory");
                    assertThat(direct.nanos())
                            .as("%s of %d bytes on %d ranks", collective, bytes, ranks)
                            .isEqualTo(predicted(planner, collective, bytes));
                }
            }
        }
    }

    @Test
    void schedulesForManyRanksStayShort() {
        int ranks = 16384;
        Planner planner = planner(DEFAULTS, packed(ranks, 1), fatTree(ranks, 32, 2));
        Call call = Load.call(ALL_REDUCE, 1 << 16, ranks, true);
        for (int rank = 0; rank < ranks; rank++) {
            Schedule schedule = planner.planWith("circulant", call, rank).schedule();
            assertThat(schedule.rounds().size()).isEqualTo(28);
            assertThat(schedule.scratchUnits()).isZero();
        }
    }

    @Test
    void aPipelineOverManyHostsStaysShort() {
        for (int[] layout : List.of(packed(4096, 8), packed(6144, 6), packed(65538, 2))) {
            Planner planner = planner(Clusters.REPRODUCIBLE, layout, crossbar());
            for (Collective collective : List.of(ALL_REDUCE, Collective.REDUCE, Collective.REDUCE_SCATTER)) {
                Call call = Load.call(collective, 1 << 30, layout.length, true);
                int steps = planner.planWith("hierarchical", call, 0).schedule().rounds().stream()
                        .mapToInt(List::size)
                        .sum();
                assertThat(steps)
                        .as("%s on %d", collective, layout.length)
                        .isLessThan(Math.max(40_000, 50 * layout.length));
            }
        }
    }

    private static double predicted(Planner planner, Collective collective, long bytes) {
        Call call = Load.call(collective, bytes, planner.placement().size(), true);
        return planner.candidates(call).stream()
                .mapToDouble(Candidate::nanos)
                .min()
                .orElseThrow();
    }

    /** The chosen schedule's time over the best one's. Every closed form must be near its schedule on the way. */
    private static double regret(Planner planner, Call call) {
        double best = Double.POSITIVE_INFINITY;
        double chosen = Double.NaN;
        for (Candidate candidate : planner.candidates(call)) {
            if (candidate.refusal() != null) continue;
            double nanos = Replay.nanos(planner.placement(), planner, candidate.name(), call);
            assertThat(candidate.nanos() / nanos)
                    .as("%s for %s", candidate.name(), call)
                    .isBetween(1 / 2.6, 2.6);
            best = Math.min(best, nanos);
            if (candidate.name().equals(planner.choose(call))) chosen = nanos;
        }
        return chosen / best;
    }
}
