package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.check.Signature;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.InNetwork;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Operator;
import io.rankwire.spi.Transport;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands one communicator's calls to the switches, where those support the call and the selector prefers them. */
public final class SwitchPath {
    private final Switches switches;
    private final List<Integer> ranks;

    /** Plans with the switches among the candidates. The communicator's other plans leave them out. */
    final PlanCache plans;

    /** {@code planner} must be one of its own. */
    public SwitchPath(Switches switches, Planner planner, int[] ranks, int member) {
        this.switches = switches;
        this.ranks = IntStream.of(ranks).boxed().toList();
        planner.offer(switches.offload());
        plans = new PlanCache(planner, member);
    }

    boolean supports(Invocation call) {
        if (call.call.collective == Collective.BARRIER) return true;
        Operator operator = operatorOf(call);
        if (call.call.collective != Collective.ALL_REDUCE || operator == null) return false;
        Mean mean = call.mean;
        if (mean == null) return switches.supports(operator, call.type);
        return switches.supports(operator, mean.wideType())
                && call.call.count * mean.wideBytes() <= InNetwork.MAX_BYTES;
    }

    /** Of an average, the switches see only the sum. */
    private static @Nullable Operator operatorOf(Invocation call) {
        Operator operator = Signature.operator(call.signature);
        return operator == Operator.AVERAGE ? Operator.SUM : operator;
    }

    void start(Collectives collectives, Invocation call) {
        byte[] vector = new byte[(int) (call.call.count * call.call.unitBytes)];
        if (vector.length > 0)
            Regions.copy(
                    call.input,
                    call.inputOffset,
                    new ArrayRegion(vector, 1),
                    0,
                    vector.length,
                    collectives.messenger.pool());
        var reduction = new Switches.Reduction(
                ranks,
                collectives.context.idAt(0),
                call.sequence,
                call.signature,
                operatorOf(call),
                call.type,
                vector.length);
        call.ticket = switches.contribute(reduction, collectives.self, vector);
        collectives.agenda.keepPolling(new Wait(collectives, call, call.ticket));
    }

    private record Wait(Collectives collectives, Invocation call, Switches.Ticket ticket) implements Task {
        @Override
        public int advance() {

            byte[] result = ticket.result();
            if (result == null && call.failure() == null) checkForFailure();
            if (result == null && call.failure() == null) return 0;
            if (result != null && result.length > 0)
                Regions.copy(
                        new ArrayRegion(result, 1),
                        0,
                        call.output,
                        call.outputOffset,
                        result.length,
                        collectives.messenger.pool());
            collectives.agenda.stopPolling(this);
            call.ticket = null;
            collectives.finish(call);
            return 1;
        }

        @Override
        public long arm() {
            return ticket.result() != null || ticket.error() != null || call.failure() != null
                    ? 0
                    : Transport.UNTIL_WOKEN;
        }

        private void checkForFailure() {
            String error = ticket.error();
            if (error != null) collectives.abandon(call, error, null);
            for (int member : ticket.awaited()) {
                Failure departure = collectives.messenger.departureOf(collectives.context.rankOf(member));
                if (departure != null) collectives.stepFailed(call, departure);
            }
        }
    }
}
