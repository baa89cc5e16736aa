package io.rankwire.internal.collective.plan.select;

import static io.rankwire.internal.collective.plan.schedule.Collective.ALL_REDUCE;
import static io.rankwire.internal.collective.plan.select.Clusters.LINKS;
import static io.rankwire.internal.collective.plan.select.Clusters.packed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Seat;
import io.rankwire.internal.topology.TopologyTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerTest {
    private static final Call SMALL = Load.call(ALL_REDUCE, 8, 5, true);

    @TempDir
    Path directory;

    @Test
    void aForcedAlgorithmRunsOrIsRefused() {
        Planner planner = planner(Map.of("RANKWIRE_ALGORITHM", " AllReduce = Ring , reduce_scatter=direct"));
        assertThat(planner.plan(SMALL, 1).algorithm()).isEqualTo("ring");
        assertThat(planner.planUnforced(SMALL, 1).algorithm()).isNotEqualTo("ring");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> planner.plan(Load.call(ALL_REDUCE, 8, 5, false), 1))
                .withMessageContainingAll("allreduce=ring", "not commutative");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> planner.planWith("shared-memory", SMALL, 1))
                .withMessageContaining("one host");
    }

    @Test
    void wrongSettingsNameWhatIsKnown() {
        assertRefused(Map.of("RANKWIRE_ALGORITHM", "allreduce=rng"), "'rng'", "recursive-doubling", "ring");
        assertRefused(Map.of("RANKWIRE_ALGORITHM", "alreduce=ring"), "'alreduce'", "allreduce");
        assertRefused(Map.of("RANKWIRE_ALGORITHM", "ring"), "RANKWIRE_ALGORITHM=ring", "allreduce=ring");
        assertRefused(Map.of("RANKWIRE_TUNING", directory.resolve("gone").toString()), "RANKWIRE_TUNING", "gone");
    }

    @Test
    void onlyRankZerosSettingsCount() {
        List<RankFacts> facts = new ArrayList<>();
        for (int rank = 0; rank < 5; rank++) {
            var settings = rank == 0
                    ? Map.of("RANKWIRE_ALGORITHM", "allreduce=tree")
                    : Map.of("RANKWIRE_ALGORITHM", "allreduce=ring", "RANKWIRE_TUNING", "no such file");
            facts.add(RankFacts.decode(RankFacts.local(Settings.defaults().withAll(settings), "hôte", 8)
                    .encode()));
        }
        Cluster cluster = Cluster.of(facts, LINKS);
        assertThat(Clusters.world(cluster, true).choose(SMALL)).isEqualTo("tree");
        assertThat(cluster.placement().seat(3).host()).isEqualTo("hôte");
    }

    @Test
    void aLongAllToAllGoesAsMessagesOnlyWithACoreForEachRank() {
        Call call = Load.call(Collective.ALL_TO_ALL, 8 << 20, 8, true);
        RankFacts facts = RankFacts.local(Settings.defaults(), "host", 8);
        for (int cores : new int[] {2, 8}) {
            var seat = new Seat("host", cores, -1, -1, Seat.Sharing.SINGLE_COPY);
            Planner planner = Clusters.world(Cluster.of(Collections.nCopies(8, facts.at(seat)), LINKS), true);
            assertThat(planner.choose(call).equals("shared-memory"))
                    .as("%d cores", cores)
                    .isEqualTo(cores < 8);
        }
    }

    @Test
    void measuredTimesChangeTheChoiceOnlyForTheirShape() throws IOException {
        Path file = Files.writeString(directory.resolve("tuning"), """
                \uFEFFrankwire-tuning 1
                time allreduce ring ranks=5 hosts=5 8=1 1M=900000
                time allreduce direct ranks=5 hosts=5 8=50 1M=300
                time allreduce recursive-doubling ranks=5 hosts=5 8=50 1M=2000
                end
                """);
        var settings = Settings.defaults().withAll(Map.of("RANKWIRE_TUNING", file.toString()));
        Cluster cluster = Cluster.of(Clusters.facts(settings, packed(5, 1), 8), LINKS);
        Planner planner = Clusters.world(cluster, false);
        assertThat(planner.choose(SMALL)).isEqualTo("ring");
        assertThat(planner.choose(Load.call(ALL_REDUCE, 1 << 20, 5, true))).isEqualTo("direct");
        assertThat(cluster.planner(new int[] {0, 1, 2, 3}, false).choose(SMALL)).isNotEqualTo("ring");
        assertThat(Explanation.of(cluster, planner, SMALL).table())
                .containsPattern("\\* ring +1.00 +1.00  tuned  chosen");
    }

    @Test
    void slurmsAddressesGiveTheSwitchesAndASubCommunicatorSeesItsPart() {
        List<RankFacts> facts = new ArrayList<>();
        for (int rank = 0; rank < 4; rank++) {
            var environment = Map.of(
                    "SLURM_TOPOLOGY_ADDR",
                    "top.s" + rank % 2 + ".n" + rank + ".site",
                    "SLURM_TOPOLOGY_ADDR_PATTERN",
                    "switch.switch.node");
            facts.add(RankFacts.of(Settings.defaults(), new Seat("n" + rank, 4, -1), environment));
        }
        Cluster cluster = Cluster.of(facts, LINKS);
        assertThat(cluster.placement().nearnessOrder()).containsExactly(0, 2, 1, 3);
        assertThat(TopologyTree.of(
                        cluster.topology(),
                        cluster.planner(new int[] {3, 0, 1}, false).placement()))
                .isEqualTo("""
                        network
                        `- switch top
                           |- switch s1
                           |  |- n3: ranks 0
                           |  `- n1: ranks 2
                           `- switch s0
                              `- n0: ranks 1
                        """);
    }

    @Test
    void anOffloadCompetesUnlessItBreaksTheOrder() {
        var switches = new Offload() {
            @Override
            public String name() {
                return "in-network";
            }

            @Override
            public boolean offers(Collective collective) {
                return collective == ALL_REDUCE;
            }

            @Override
            public Order order() {
                return Order.ANY;
            }

            @Override
            public String refusal(Call call) {
                return null;
            }

            @Override
            public double cost(Team team, Collective collective, double bytes) {
                return 1;
            }
        };
        Planner free = planner(Map.of());
        Planner fixed = planner(Map.of("RANKWIRE_REPRODUCIBLE", "true"));
        free.offer(switches);
        fixed.offer(switches);
        assertThat(free.plan(SMALL, 0).algorithm()).isEqualTo("in-network");
        assertThat(fixed.plan(SMALL, 0).inNetwork()).isFalse();
    }

    private static void assertRefused(Map<String, String> settings, String... words) {
        assertThatIllegalArgumentException().isThrownBy(() -> planner(settings)).withMessageContainingAll(words);
    }

    private static Planner planner(Map<String, String> settings) {
        return Clusters.planner(Settings.defaults().withAll(settings), packed(5, 1), Clusters.crossbar());
    }
}
