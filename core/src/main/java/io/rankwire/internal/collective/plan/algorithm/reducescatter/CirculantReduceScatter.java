package io.rankwire.internal.collective.plan.algorithm.reducescatter;

import io.rankwire.internal.collective.plan.algorithm.Circulant;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** Each member holds a run of blocks that starts at its own, and in each round hands the far half of the run on. */
public final class CirculantReduceScatter extends ReduceScatter {
    public CirculantReduceScatter() {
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
        return Circulant.cost(team, bytes, true);
    }

    @Override
    public double skewPenalty(Team team, double skew) {
        return Math.min(skew, rounds(team));
    }

    @Override
    public void write(Part part, Place in, Split split, Place result, @Nullable Place work) {
        int size = part.size();
        int me = part.me();
        int half = Circulant.skip(size, 1);
        var input = new Vector(in.plus(split.offset(me)), in, split, me);
        Vector partial = work != null
                ? new Vector(work.plus(split.offset(me)), work, split, me)
                : new Vector(
                        part.scratch(split.count(me, me + half)),
                        part.scratch(split.count(0, Math.max(0, me + half - size))),
                        split,
                        me);
        for (int round = 0; round < ceilLog2(size); round++) {
            Vector held = round == 0 ? input : partial;
            int kept = Circulant.skip(size, round + 1);
            int blocks = Circulant.skip(size, round) - kept;
            int to = part.ahead(kept);
            int from = part.ahead(-kept);
            part.send(round, to, held.block(to), split.count(to, to + blocks));
            if (to + blocks > size) part.send(round, to, held.block(0), split.count(0, to + blocks - size));
            part.combine(round, from, kept == 1 ? result : partial.own(), held.own(), split.count(me, me + blocks));
            if (me + blocks > size) {
                part.combine(round, from, partial.block(0), held.block(0), split.count(0, me + blocks - size));
            }
        }
        if (size % 2 == 1) {
            // The first round brings nothing for the middle block.
            int middle = part.ahead(half - 1);
            part.copy(0, size == 1 ? result : partial.block(middle), input.block(middle), split.count(middle));
        }
    }

    /** Blocks in two runs: from this member's own to the last, and from the first on. */
    private record Vector(Place own, Place first, Split split, int me) {
        Place block(int block) {
            return block >= me ? own.plus(split.count(me, block)) : first.plus(split.offset(block));
        }
    }
}
