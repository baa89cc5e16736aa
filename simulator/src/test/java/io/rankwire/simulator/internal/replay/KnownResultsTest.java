package io.rankwire.simulator.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Settings;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that follow from theory, and for which the model has no special case. */
class KnownResultsTest {
    private static final String TREE = "fat-tree,hosts=256,leaf=16,oversubscription=4";
    private static final double NDR_BYTES_PER_NS = 50;

    private static Scenario on(String fabric, int ranks) {
        return new Scenario(fabric, ranks, 1, false, Settings.defaults());
    }

    @ParameterizedTest
    @CsvSource({"4, 12", "16, 60", "64, 252"})
    void aSmallRingTakesItsHops(int hosts, double micros) {
        Outcome outcome = on("crossbar,latency=2us", hosts).run(Collective.ALL_REDUCE, 8, "ring");
        assertThat(outcome.nanos() / 1000).isCloseTo(micros, withinPercentage(1));
        assertThat(outcome.steps()).isEqualTo(2 * (hosts - 1));
    }

    @ParameterizedTest
    @CsvSource({"link=NDR, 50", "link=EDR, 12.5", "rails=2, 100", "header=4096, 25"})
    void aLargeRingRunsAtTheRateOfItsLinks(String parameter, double bytesPerNs) {
        double nanos = on("crossbar," + parameter, 16)
                .run(Collective.ALL_REDUCE, 1 << 30, "ring")
                .nanos();
        assertThat(nanos).isCloseTo(2.0 * 15 / 16 * (1 << 30) / bytesPerNs, withinPercentage(5));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void allToAllIsBoundByTheUplinks(int oversubscription) {
        double leaving = 16 * (64 << 20) * 240.0 / 256;
        double nanos = on("fat-tree,oversubscription=" + oversubscription, 256)
                .run(Collective.ALL_TO_ALL, 64 << 20, null)
                .nanos();
        assertThat(nanos / (leaving / (16.0 / oversubscription * NDR_BYTES_PER_NS)))
                .isBetween(1.0, 1.15);
    }

    @Test
    void anIncastTakesTheReceiversLink() {
        assertThat(on("dragonfly", 64)
                        .run(Collective.GATHER, 64 << 20, "linear")
                        .nanos())
                .isCloseTo((63 << 20) / NDR_BYTES_PER_NS, withinPercentage(5));
    }

    @Test
    void switchesReduceInAboutHalfTheTimeOfARing() {
        Outcome outcome = on(TREE + ",sharp=on", 256).run(Collective.ALL_REDUCE, 64 << 20, null);
        assertThat(outcome.algorithm()).isEqualTo("in-network");
        assertThat(outcome.nanos() / ((64 << 20) / NDR_BYTES_PER_NS)).isBetween(1.0, 1.15);
        assertThatThrownBy(() -> on(TREE, 4).run(Collective.ALL_REDUCE, 8, "in-network"))
                .hasMessageContaining("the switches do not reduce");
    }

    @Test
    void trafficGoesRoundAFailedCableWhileThereIsAWay() {
        String tree = "fat-tree,leaf=2,fail=leaf0:spine0@20us";
        double intact = on("fat-tree,leaf=2", 8)
                .run(Collective.ALL_TO_ALL, 16 << 20, null)
                .nanos();
        assertThat(on(tree, 8).run(Collective.ALL_TO_ALL, 16 << 20, null).nanos())
                .isGreaterThan(1.3 * intact);
        assertThatThrownBy(() -> on(tree + "+leaf0:spine1", 8).run(Collective.ALL_TO_ALL, 16 << 20, null))
                .hasMessageContaining("no route between");
    }

    @Test
    void knowingTheSwitchesUndoesARandomPlacement() {
        Settings blind = Settings.defaults().with(CollectiveSettings.TOPOLOGY, CollectiveSettings.NO_TOPOLOGY);
        double[] nanos = Stream.of(
                        on(TREE, 256),
                        new Scenario(TREE, 256, 1, true, Settings.defaults()),
                        new Scenario(TREE, 256, 1, true, blind))
                .mapToDouble(scenario ->
                        scenario.run(Collective.ALL_REDUCE, 64 << 20, null).nanos())
                .toArray();
        assertThat(nanos[1]).isLessThan(1.15 * nanos[0]).isLessThan(nanos[2] / 2);
    }

    @Test
    void theSeedDecidesTheTime() {
        java.util.function.IntToDoubleFunction time =
                seed -> new Scenario("dragonfly,hosts=200,seed=" + seed, 64, 1, true, Settings.defaults())
                        .run(Collective.ALL_TO_ALL, 4 << 20, null)
                        .nanos();
        assertThat(time.applyAsDouble(1)).isEqualTo(time.applyAsDouble(1)).isNotEqualTo(time.applyAsDouble(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            torus                                  | expected one of crossbar, fat-tree, dragonfly
            crossbar,hosts=4                       | needs 8 hosts, and the fabric has 4
            crossbar,leaf=4                        | no parameter 'leaf'
            crossbar,latency=2                     | with its unit
            crossbar,link=ZDR                      | expected one of sdr
            crossbar,hosts=40000,rails=2           | LIDs
            fat-tree,hosts=99999999999             | expected a whole number
            fat-tree,hosts=20000,leaf=1            | the model takes 8192
            fat-tree,oversubscription=0            | expected a number from 1
            fat-tree,fail=leaf0:leaf1              | no cable joins
            dragonfly,leaf=1,routers=1,global=1    | too few to reach
            """)
    void anImpossibleFabricIsRefusedWithTheCause(String fabric, String cause) {
        assertThatThrownBy(() -> on(fabric, 8))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
