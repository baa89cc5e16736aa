package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Fold;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tree;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Partial results go up a k-nomial tree, in the canonical order whatever its radix and root. */
public final class KnomialReduce extends VectorAlgorithm {
    public KnomialReduce() {
        super("k-nomial");
    }

    @Override
    public int rounds(Team team) {
        return ceilLog2(team.size()) + 1;
    }

    @Override
    public double cost(Team team, double bytes) {
        return Tree.quickest(team, bytes, true, 0).cost(team, bytes, 0, true);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tree tree = Tree.quickest(part.team(), part.bytes(count), true, root);
        int me = part.me();
        int top = tree.top(me);
        Place operands = part.scratch(0);
        Place held = in;
        for (int level = 0; level < top; level++) {
            int[] family = tree.family(level, me);
            if (family.length == 1) continue;
            Fold.receive(part, level, family, held, out, count);
            part.reuseScratch(operands);
            held = out;
        }
        if (me == root) part.copy(0, out, held, count);
        else part.send(top, tree.parent(me), held, count);
    }
}
