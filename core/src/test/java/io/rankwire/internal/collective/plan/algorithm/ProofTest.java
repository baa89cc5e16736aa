package io.rankwire.internal.collective.plan.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.Candidate;
import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.plan.select.Clusters;
import io.rankwire.internal.collective.plan.select.Load;
import io.rankwire.internal.collective.plan.select.Plan;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Proves every algorithm on 1 to 130 ranks. {@code -Dproof.depth=3} tries three times as many shapes of call. */
class ProofTest {
    private static final int DEPTH = Integer.getInteger("proof.depth", 1);
    private static final int[] UNIT_BYTES = {1, 4096, 1 << 20};

    @ParameterizedTest
    @EnumSource
    void everyAlgorithmOnEveryRankCount(Collective collective) {
        Set<String> proved = new TreeSet<>();
        for (int size = 1; size <= 130; size++) {
            for (int trial = 0; trial < DEPTH * (size <= 18 ? 24 : 1); trial++) {
                proved.addAll(proveAll(collective, size, trial));
            }
        }
        assertThat(proved)
                .containsAll(
                        Algorithms.of(collective).stream().map(Algorithm::name).toList());
    }

    @ParameterizedTest
    @EnumSource(
            names = {"SCAN", "EXCLUSIVE_SCAN"},
            mode = EnumSource.Mode.EXCLUDE)
    void aGroupStepAndItsStandInAreCanonical(Collective collective) {
        for (int size = 2; size <= 32; size++) {
            var cluster = Cluster.of(Clusters.facts(Settings.defaults(), new int[size], 2), Clusters.LINKS);
            Planner planner = Clusters.world(cluster, true);
            Planner standIn = Clusters.world(cluster, true);
            standIn.withoutControlBlocks();
            for (int unitBytes : UNIT_BYTES) {
                var scenario =
                        new Scenario(collective, size, 5, unitBytes, true, Scenario.Blocks.UNEVEN, size % 3, size);
                if (unitBytes <= GroupStep.MAX_UNIT_BYTES)
                    assertThat(steps(planner.planWith("shared-memory", scenario.call(0), 0)))
                            .allMatch(step -> step.kind() == Step.Kind.GROUP);
                prove(scenario, rank -> standIn.planWith("shared-memory", scenario.call(rank), rank), Order.CANONICAL);
                prove(scenario, rank -> planner.planWith("shared-memory", scenario.call(rank), rank), Order.CANONICAL);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BCAST", "REDUCE", "ALL_REDUCE", "ALL_GATHER", "REDUCE_SCATTER"})
    void theHierarchyIsAPipelineInWhichEveryRankCarriesAShare(Collective collective) {
        for (int hosts : new int[] {2, 5, 12}) {
            for (int variant = 0; variant < 4; variant++) {
                Order order = variant % 2 == 0 ? Order.ANY : Order.CANONICAL;
                boolean sharing = variant >= 2;
                int size = 4 * hosts;
                int[] layout = Clusters.packed(size, 4);
                Settings settings = order == Order.ANY ? Settings.defaults() : Clusters.REPRODUCIBLE;
                var tree = Clusters.fatTree(hosts, 4, 4);
                Planner planner = sharing
                        ? Clusters.sharing(settings, layout, 0, tree)
                        : Clusters.planner(settings, layout, tree);
                long count = Scenario.hasBlocks(collective) ? 67 : 1031;
                int unitBytes = sharing ? GroupStep.MAX_UNIT_BYTES : 1 << 15;
                var scenario = new Scenario(
                        collective,
                        size,
                        count * (1 << 15) / unitBytes,
                        unitBytes,
                        true,
                        Scenario.Blocks.EVEN,
                        2,
                        hosts);
                IntFunction<Plan> planOf = rank -> planner.planWith("hierarchical", scenario.call(rank), rank);
                prove(scenario, planOf, order);
                for (int rank = 0; rank < size; rank++) {
                    assertThat(roundsOnBothSides(planOf.apply(rank).schedule(), layout, rank))
                            .as("rank %d of %s", rank, scenario)
                            .isGreaterThan(1);
                }
            }
        }
    }

    /** The checker also holds each group to 32 members, and each rank to one group in a channel. */
    @ParameterizedTest
    @EnumSource(
            names = {"SCAN", "EXCLUSIVE_SCAN", "ALL_TO_ALL"},
            mode = EnumSource.Mode.EXCLUDE)
    void largeHostsTakeATreeOfGroups(Collective collective) {
        int[][] shapes = {
            {33, 33, 0},
            {48, 48, 4},
            {100, 100, 0},
            {128, 128, 16},
            {200, 200, 64},
            {131, 66, 8},
            {192, 64, 0},
            {512, 512, 0},
            {512, 512, 128}
        };
        for (int[] shape : shapes) {
            for (Order order : new Order[] {Order.ANY, Order.CANONICAL}) {
                int size = shape[0];
                Settings settings = order == Order.ANY ? Settings.defaults() : Clusters.REPRODUCIBLE;
                Planner planner =
                        Clusters.sharing(settings, Clusters.packed(size, shape[1]), shape[2], Clusters.crossbar());
                var scenario = new Scenario(
                        collective,
                        size,
                        Scenario.hasBlocks(collective) ? 1 : 70,
                        4096,
                        true,
                        Scenario.Blocks.EVEN,
                        2,
                        37 + shape[2]);
                List<String> proved = new ArrayList<>();
                for (Candidate candidate : planner.candidates(scenario.call(0))) {
                    if (candidate.refusal() != null
                            || !Set.of("shared-memory", "leaders", "hierarchical")
                                    .contains(candidate.name())) continue;
                    prove(scenario, rank -> planner.planWith(candidate.name(), scenario.call(rank), rank), order);
                    proved.add(candidate.name());
                }
                if (size == shape[1])
                    assertThat(proved).as("%s, %s", scenario, order).contains("shared-memory");
            }
        }
    }

    /** A slice is what one member has for one other in a chunk. */
    @Test
    void aLongAllReduceOnALargeHostSendsNothingAndHasLongSlices() {
        for (int size : new int[] {128, 512}) {
            Planner planner = Clusters.sharing(Settings.defaults(), new int[size], 0, Clusters.crossbar());
            for (int rank = 0; rank < size; rank++) {
                List<Step> steps = steps(planner.planWith(
                        "shared-memory", Load.call(Collective.ALL_REDUCE, 16 << 20, size, true), rank));
                assertThat(steps)
                        .hasSize(3)
                        .allMatch(step -> step.kind() == Step.Kind.GROUP
                                && GroupStep.CHUNK_BYTES / step.group().group().size() >= 4096);
            }
        }
    }

    private static List<Step> steps(Plan plan) {
        return plan.schedule().rounds().stream().flatMap(List::stream).toList();
    }

    /** Those in which a rank has transfers both within its host and beyond it. */
    private static long roundsOnBothSides(Schedule schedule, int[] layout, int rank) {
        return schedule.rounds().stream()
                .filter(round -> round.stream()
                                .filter(step -> step.group() != null || (step.peer() >= 0 && step.count() > 0))
                                .map(step -> step.group() != null || layout[step.peer()] == layout[rank])
                                .distinct()
                                .count()
                        == 2)
                .count();
    }

    /** Trial 0 admits every flat algorithm. The others draw the order that is needed, too. */
    private static List<String> proveAll(Collective collective, int size, int trial) {
        long seed = size * 1_000_003L + trial * 101L + collective.ordinal();
        var random = new Random(seed * 0x9e3779b97f4a7c15L);
        Order order = trial == 0 ? Order.ANY : Order.values()[random.nextInt(3)];
        int[] layout = layout(size, random);
        var topology = random.nextBoolean() ? Clusters.crossbar() : Clusters.fatTree(size, 2 + random.nextInt(3), 4);
        Settings settings = order == Order.CANONICAL ? Clusters.REPRODUCIBLE : Settings.defaults();
        boolean sharing = (size + trial) % 2 == 1;
        Planner planner = sharing
                ? Clusters.sharing(settings, layout, 2 * (trial % 3), topology)
                : Clusters.planner(settings, layout, topology);
        if (trial % 5 == 4) planner.withoutControlBlocks();
        long[] counts =
                Scenario.hasBlocks(collective) ? new long[] {0, 1, 2, 3} : new long[] {0, 3, size, 2 * size + 3};
        var scenario = new Scenario(
                collective,
                size,
                counts[trial == 0 ? 2 + random.nextInt(2) : random.nextInt(4)],
                UNIT_BYTES[random.nextInt(size > 40 && DEPTH == 1 ? 2 : 3)],
                order != Order.RANK,
                trial == 0 ? Scenario.Blocks.EVEN : Scenario.Blocks.values()[random.nextInt(2)],
                random.nextInt(3),
                seed);
        List<String> proved = new ArrayList<>();
        for (Candidate candidate : planner.candidates(scenario.call(0))) {
            if (candidate.refusal() != null) continue;
            assertThat(candidate.nanos()).as(candidate.name()).isFinite().isNotNegative();
            prove(scenario, rank -> planner.planWith(candidate.name(), scenario.call(rank), rank), order);
            proved.add(candidate.name());
        }
        for (int rank = 0; rank < size; rank += 1 + size / 4) {
            assertThat(planner.choose(scenario.call(rank))).isIn(proved).isEqualTo(planner.choose(scenario.call(0)));
        }
        return proved;
    }

    /** Packed, shuffled, or hosts of uneven size in and out of order. */
    private static int[] layout(int size, Random random) {
        int[] layout = Clusters.packed(size, 1 + random.nextInt(8));
        if (random.nextInt(3) == 0) {
            for (int rank = 1; rank < size; rank++) layout[rank] = layout[rank - 1] + (random.nextInt(4) == 0 ? 1 : 0);
        }
        return random.nextInt(3) == 0 ? Clusters.shuffled(layout, random.nextLong()) : layout;
    }

    private static void prove(Scenario scenario, IntFunction<Plan> planOf, Order order) {
        try {
            List<Schedule> schedules = new ArrayList<>();
            for (int rank = 0; rank < scenario.size; rank++)
                schedules.add(planOf.apply(rank).schedule());
            Checker.prove(scenario, schedules, order);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(planOf.apply(0).algorithm() + " on " + scenario + ": " + e.getMessage(), e);
        }
    }
}
