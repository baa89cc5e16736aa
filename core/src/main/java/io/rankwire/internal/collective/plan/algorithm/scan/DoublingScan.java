package io.rankwire.internal.collective.plan.algorithm.scan;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * Aligned runs of members double in length and keep their total. The upper half of a run puts the lower half's total in
 * front of its prefix, which makes every prefix canonical.
 */
public final class DoublingScan extends Algorithm {
    public DoublingScan() {
        super("recursive-doubling");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public double cost(Team team, double bytes) {
        double total = 0;
        for (int distance = 1; distance < team.size(); distance *= 2) {
            total += 2 * distance < team.size()
                    ? team.pricing().swap(distance, bytes, true)
                            + team.pricing().reduce(bytes)
                    : team.pricing().spread(team.size() - distance, 1, bytes);
        }
        return total;
    }

    @Override
    public void write(Part part, Call call) {
        int me = part.me();
        long count = call.count();
        Place own = call.inPlace() ? Part.OUTPUT : Part.INPUT;
        Place prefix = call.collective() == Collective.SCAN ? own : null;
        Place total = own;
        Place arrived = part.scratch(count);
        Place kept = part.scratch(count);
        int round = 0;
        for (int distance = 1; distance < part.size(); distance *= 2, round++) {
            int peer = me ^ distance;
            if (peer >= part.size()) continue;
            // The last run's total is in front of nobody.
            boolean totalNeeded = (me | (2 * distance - 1)) + 1 < part.size();
            if (me < peer || totalNeeded) part.send(round, peer, total, count);
            if (totalNeeded) {
                part.receive(round, peer, arrived, count);
                part.reduce(round + 1, kept, me < peer ? total : arrived, me < peer ? arrived : total, count);
                total = kept;
                if (me < peer) continue;
                if (prefix == null) part.copy(round + 1, Part.OUTPUT, arrived, count);
                else part.reduce(round + 1, Part.OUTPUT, arrived, prefix, count);
            } else if (me < peer) {
                continue;
            } else if (prefix == null) {
                part.receive(round, peer, Part.OUTPUT, count);
            } else {
                part.combine(round, peer, Part.OUTPUT, prefix, count);
            }
            prefix = Part.OUTPUT;
        }
        if (prefix != null) part.copy(0, Part.OUTPUT, prefix, count);
    }
}
