package io.rankwire.internal.collective.plan.algorithm;

import static io.rankwire.internal.collective.plan.algorithm.Part.INPUT;
import static io.rankwire.internal.collective.plan.algorithm.Part.OUTPUT;
import static io.rankwire.internal.collective.plan.schedule.Place.NONE;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.schedule.Step.Kind;
import io.rankwire.internal.collective.plan.select.Clusters;
import io.rankwire.internal.collective.plan.select.Planner;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The checker rejects each kind of broken schedule, for the right reason. */
class CheckerTest {
    private static final Step SEND = new Step(Kind.SEND, 1, 2, NONE, INPUT, NONE);
    private static final Step COMBINE = new Step(Kind.RECEIVE_AS_RIGHT, 1, 2, OUTPUT, INPUT, NONE);
    private static final Step PEER_SEND = new Step(Kind.SEND, 0, 2, NONE, INPUT, NONE);
    private static final Step PEER_COMBINE = new Step(Kind.RECEIVE_AS_LEFT, 0, 2, OUTPUT, NONE, INPUT);
    private static final List<List<Step>> PEER = List.of(List.of(PEER_SEND, PEER_COMBINE));

    @Test
    void acceptsAnExchange() {
        assertThatCode(() -> prove(List.of(List.of(SEND, COMBINE)), PEER, 0, Order.CANONICAL))
                .doesNotThrowAnyException();
    }

    @Test
    void rejectsSendsThatNeedBuffering() {
        var peer = List.of(List.of(PEER_SEND), List.of(PEER_COMBINE));
        assertThatThrownBy(() -> prove(List.of(List.of(SEND), List.of(COMBINE)), peer, 0, Order.ANY))
                .hasMessageContaining("deadlock");
    }

    @Test
    void rejectsOverwritingWhatIsBeingSentInPlace() {
        assertThatThrownBy(() -> prove(List.of(List.of(SEND, COMBINE)), PEER, 1, Order.ANY))
                .hasMessageContaining("hazard");
    }

    @Test
    void rejectsWrongSteps() {
        var twice = new Step(Kind.REDUCE, -1, 2, OUTPUT, OUTPUT, INPUT);
        var swapped = new Step(Kind.RECEIVE_AS_LEFT, 1, 2, OUTPUT, NONE, INPUT);
        rejects("twice", Order.ANY, List.of(List.of(SEND, COMBINE), List.of(twice)));
        rejects("hazard", Order.ANY, List.of(List.of(SEND, COMBINE, twice)));
        rejects("order", Order.RANK, List.of(List.of(SEND, swapped)));
        rejects("other bits", Order.ANY, List.of(List.of(SEND, swapped)));
        rejects("wrong result", Order.ANY, List.of(List.of(SEND, new Step(Kind.RECEIVE, 1, 2, OUTPUT, NONE, NONE))));
        rejects("length", Order.ANY, List.of(List.of(SEND, new Step(Kind.RECEIVE, 1, 1, OUTPUT, NONE, NONE))));
        rejects("input", Order.ANY, List.of(List.of(new Step(Kind.RECEIVE, 1, 2, INPUT, NONE, NONE))));
        rejects("outside", Order.ANY, List.of(List.of(new Step(Kind.RECEIVE, 1, 2, OUTPUT.plus(1), NONE, NONE))));
        rejects("never written", Order.ANY, List.of(List.of(new Step(Kind.SEND, 1, 2, NONE, OUTPUT, NONE))));
    }

    @Test
    void tellsRankOrderFromCanonicalOrder() {
        var scenario = scenario(Collective.ALL_REDUCE, 5, 0);
        Planner planner = Clusters.planner(new int[5]);
        List<Schedule> schedules = new ArrayList<>();
        for (int rank = 0; rank < 5; rank++) {
            schedules.add(planner.planWith("recursive-doubling", scenario.call(rank), rank)
                    .schedule());
        }
        Checker.prove(scenario, schedules, Order.RANK);
        assertThatThrownBy(() -> Checker.prove(scenario, schedules, Order.CANONICAL))
                .hasMessageContaining("CANONICAL");
    }

    @Test
    void rejectsABarrierThatLetsARankThrough() {
        var signal = new Schedule(List.of(List.of(new Step(Kind.SEND, 1, 0, NONE, NONE, NONE))), 0);
        var wait = new Schedule(List.of(List.of(new Step(Kind.RECEIVE, 0, 0, NONE, NONE, NONE))), 0);
        assertThatThrownBy(() -> Checker.prove(scenario(Collective.BARRIER, 2, 0), List.of(signal, wait), Order.ANY))
                .hasMessage("rank 0 can finish before rank 1 has begun");
    }

    @Test
    void rejectsGroupStepsThatDoNotMeet() {
        Step first = groupStep(Collective.ALL_REDUCE, 0, 0);
        prove(List.of(List.of(first)), List.of(List.of(groupStep(Collective.ALL_REDUCE, 0, 1))), 0, Order.CANONICAL);
        assertThatThrownBy(() -> prove(
                        List.of(List.of(first)),
                        List.of(List.of(groupStep(Collective.ALL_REDUCE, 1, 1))),
                        0,
                        Order.ANY))
                .hasMessageContaining("deadlock");
        assertThatThrownBy(() -> prove(
                        List.of(List.of(first)), List.of(List.of(groupStep(Collective.REDUCE, 0, 1))), 0, Order.ANY))
                .hasMessageContaining("different steps");
        rejects("hazard", Order.ANY, List.of(List.of(first, COMBINE)));
    }

    private static Step groupStep(Collective pattern, int channel, int me) {
        var group = new MemoryGroup(channel, new int[] {0, 1});
        return Step.of(new GroupStep(pattern, group, me, 0, INPUT, OUTPUT, 2, null, null, 2, false, false));
    }

    private static void rejects(String reason, Order order, List<List<Step>> first) {
        assertThatThrownBy(() -> prove(first, PEER, 0, order)).hasMessageContaining(reason);
    }

    private static void prove(List<List<Step>> first, List<List<Step>> second, int inPlace, Order order) {
        var schedules = List.of(new Schedule(first, 0), new Schedule(second, 0));
        Checker.prove(scenario(Collective.ALL_REDUCE, 2, inPlace), schedules, order);
    }

    private static Scenario scenario(Collective collective, int size, int inPlace) {
        return new Scenario(collective, size, 2, 8, true, Scenario.Blocks.EVEN, inPlace, 0);
    }
}
