package io.rankwire.internal.collective.plan.algorithm.reducescatter;

import io.rankwire.internal.collective.plan.algorithm.Bisection;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** Partners hand each other the blocks of the other's half of the team, and then each half goes on alone. */
public final class HalvingReduceScatter extends ReduceScatter {
    public HalvingReduceScatter() {
        super("recursive-halving");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public int rounds(Team team) {
        return Math.max(1, 2 * ceilLog2(team.size()));
    }

    @Override
    public double cost(Team team, double bytes) {
        return Bisection.cost(team, bytes, true);
    }

    @Override
    public double skewPenalty(Team team, double skew) {
        return Math.clamp(ceilLog2(team.size()), 1, skew);
    }

    @Override
    public void write(Part part, Place in, Split split, Place result, @Nullable Place work) {
        int me = part.me();
        var range = new Bisection(0, part.size());
        Bisection first = range.half(me);
        // Where block 0 would be, though scratch is taken only for the first half that this member keeps.
        Place partial = work != null
                ? work
                : part.scratch(split.count(first.from(), first.to())).plus(-split.offset(first.from()));
        Place held = in;
        if (part.size() == 1) part.copy(0, result, in, split.count(0));
        for (int round = 0; range.size() > 1; range = range.half(me), round += 2) {
            Bisection mine = range.half(me);
            Bisection theirs = range.otherHalf(me);
            Place given = held.plus(split.offset(theirs.from()));
            boolean odd = me == range.odd();
            part.send(odd ? round + 1 : round, range.partner(me), given, split.count(theirs.from(), theirs.to()));
            if (odd) continue;
            long offset = split.offset(mine.from());
            long count = split.count(mine.from(), mine.to());
            Place target = mine.size() == 1 ? result : partial.plus(offset);
            part.combine(round, range.partner(me), target, held.plus(offset), count);
            if (me == range.to() - 1 && range.odd() >= 0) part.combine(round + 1, range.odd(), target, target, count);
            held = partial;
        }
    }
}
