package io.rankwire.internal.collective.plan.algorithm.allgather;

import io.rankwire.internal.collective.plan.algorithm.Circulant;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * Like Bruck's algorithm, each member holds a growing run of blocks that starts at its own. Blocks go straight to their
 * final places, so nothing is rotated afterwards.
 */
public final class CirculantAllGather extends AllGather {
    public CirculantAllGather() {
        super("circulant");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public int rounds(Team team) {
        return Math.max(1, ceilLog2(team.size()));
    }

    @Override
    public double cost(Team team, double bytes) {
        return Circulant.cost(team, bytes, false);
    }

    @Override
    public double skewPenalty(Team team, double skew) {
        return Math.min(skew, rounds(team));
    }

    @Override
    public void write(Part part, Place own, Place all, Split split) {
        int size = part.size();
        int me = part.me();
        int rounds = ceilLog2(size);
        for (int round = 0; round < rounds; round++) {
            int held = Circulant.skip(size, rounds - round);
            int blocks = Circulant.skip(size, rounds - round - 1) - held;
            int to = part.ahead(-held);
            int from = part.ahead(held);
            part.send(round, to, round == 0 ? own : all.plus(split.offset(me)), split.count(me, me + blocks));
            if (me + blocks > size) part.send(round, to, all, split.count(0, me + blocks - size));
            part.receive(round, from, all.plus(split.offset(from)), split.count(from, from + blocks));
            if (from + blocks > size) part.receive(round, from, all, split.count(0, from + blocks - size));
        }
        part.copy(0, all.plus(split.offset(me)), own, split.count(me));
    }
}
