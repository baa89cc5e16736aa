package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tree;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Place;

/** The whole vector goes down a k-nomial tree, whose radix follows from the costs. */
public final class KnomialBcast extends VectorAlgorithm {
    public KnomialBcast() {
        super("k-nomial");
    }

    @Override
    public int rounds(Team team) {
        return ceilLog2(team.size());
    }

    @Override
    public double cost(Team team, double bytes) {
        return Tree.quickest(team, bytes, false, 0).cost(team, bytes, 0, false);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tree tree = Tree.quickest(part.team(), part.bytes(count), false, root);
        int me = part.me();
        int top = tree.top(me);
        if (me != root) part.receive(tree.levels() - 1 - top, tree.parent(me), out, count);
        for (int level = top - 1; level >= 0; level--) {
            for (int child : tree.family(level, me)) {
                if (child != me) part.send(tree.levels() - 1 - level, child, out, count);
            }
        }
    }
}
