package io.rankwire.internal.collective.plan.algorithm.scan;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pipeline;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Segments of the running total follow each other from the first member to the last. */
public final class ChainScan extends Algorithm {
    public ChainScan() {
        super("chain");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public Order order(Team team) {
        return Order.RANK;
    }

    @Override
    public double cost(Team team, double bytes) {
        int segments = Pipeline.chainSegments(team, bytes, true);
        return Pipeline.chainStage(team, bytes / segments, true).nanos(segments);
    }

    @Override
    public void write(Part part, Call call) {
        int me = part.me();
        boolean inclusive = call.collective() == Collective.SCAN;
        boolean last = me == part.size() - 1;
        int segments = Pipeline.chainSegments(part.team(), part.bytes(call.count()), true);
        Split split = Split.even(call.count(), segments);
        Place total = part.scratch(split.count(0));
        Place arrived = part.scratch(split.count(0));
        for (int segment = 0; segment < segments; segment++) {
            int round = me + segment;
            long count = split.count(segment);
            Place out = Part.OUTPUT.plus(split.offset(segment));
            Place own = call.inPlace() ? out : Part.INPUT.plus(split.offset(segment));
            if (me == 0) {
                if (!last) part.send(round, 1, own, count);
                if (inclusive) part.copy(round, out, own, count);
            } else if (inclusive) {
                part.combine(round - 1, me - 1, out, own, count);
                if (!last) part.send(round, me + 1, out, count);
            } else if (last) {
                part.receive(round - 1, me - 1, out, count);
            } else {
                Place prefix = call.inPlace() ? arrived : out;
                part.receive(round - 1, me - 1, prefix, count);
                part.reduce(round, total, prefix, own, count);
                part.send(round, me + 1, total, count);
                part.copy(round, out, prefix, count);
            }
        }
    }
}
