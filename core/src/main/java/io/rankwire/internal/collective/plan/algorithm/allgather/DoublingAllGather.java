package io.rankwire.internal.collective.plan.algorithm.allgather;

import io.rankwire.internal.collective.plan.algorithm.Bisection;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Each half of the team gathers its own blocks, and then partners exchange the halves. */
public final class DoublingAllGather extends AllGather {
    public DoublingAllGather() {
        super("recursive-doubling");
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
        return Bisection.cost(team, bytes, false);
    }

    @Override
    public double skewPenalty(Team team, double skew) {
        return Math.min(skew, rounds(team));
    }

    @Override
    public void write(Part part, Place own, Place all, Split split) {
        int me = part.me();
        int round = rounds(part.team());
        for (var range = new Bisection(0, part.size()); range.size() > 1; range = range.half(me)) {
            round--;
            Bisection mine = range.half(me);
            Bisection theirs = range.otherHalf(me);
            Place held = mine.size() == 1 ? own : all.plus(split.offset(mine.from()));
            long count = split.count(mine.from(), mine.to());
            if (me != range.odd()) part.send(round, range.partner(me), held, count);
            if (me == range.to() - 1 && range.odd() >= 0) part.send(round, range.odd(), held, count);
            Place target = all.plus(split.offset(theirs.from()));
            part.receive(round, range.partner(me), target, split.count(theirs.from(), theirs.to()));
        }
        part.copy(part.size() == 1 ? 0 : round, all.plus(split.offset(me)), own, split.count(me));
    }
}
