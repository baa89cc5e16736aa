package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tree;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** A gather or scatter through a k-nomial tree, in which each member handles the blocks of those below it. */
public final class KnomialBlocks extends Algorithm {
    public KnomialBlocks() {
        super("k-nomial");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return call.uneven() ? "with per-rank counts, only the root knows the sizes of the blocks" : null;
    }

    @Override
    public double cost(Team team, double bytes) {
        return Tree.quickest(team, 0, false, 0).cost(team, 0, bytes / team.size(), false);
    }

    @Override
    public void write(Part part, Call call) {
        boolean gathers = call.collective() == Collective.GATHER;
        Tree tree = Tree.quickest(part.team(), 0, false, call.root());
        long count = call.count();
        Split split = Split.even(count * part.size(), part.size());
        int me = part.me();
        int below = tree.endBelow(me) - tree.firstBelow(me);
        Place own = gathers ? Part.INPUT : Part.OUTPUT;
        Place span = below == 1 ? own : part.scratch(below * count);
        if (me == call.root()) span = gathers ? Part.OUTPUT : Part.INPUT;
        Place ownInSpan = span.plus((me - tree.firstBelow(me)) * count);
        if (gathers) tree.gather(part, span, split);
        else tree.scatter(part, span, split);
        if (me == call.root() && call.inPlace()) return;
        if (gathers) part.copy(0, ownInSpan, own, count);
        else part.copy(Math.max(0, tree.levels() - 1), own, ownInSpan, count);
    }
}
