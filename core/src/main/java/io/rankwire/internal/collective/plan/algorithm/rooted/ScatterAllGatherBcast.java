package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tree;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;

/** The root scatters the vector down a binomial tree, and the quickest allGather completes it everywhere else. */
public final class ScatterAllGatherBcast extends VectorAlgorithm {
    private final List<AllGather> allGathers = AllGather.flat();

    public ScatterAllGatherBcast() {
        super("scatter-allgather");
    }

    @Override
    public int rounds(Team team) {
        return ceilLog2(team.size()) + team.size();
    }

    @Override
    public double cost(Team team, double bytes) {
        return new Tree(team.size(), 2, 0).cost(team, 0, bytes / team.size(), false)
                + cheapest(allGathers, team, bytes).cost(team, bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        var tree = new Tree(part.size(), 2, root);
        Split split = Split.even(count, part.size());
        tree.scatter(part, out.plus(split.offset(tree.firstBelow(part.me()))), split);
        cheapest(allGathers, part.team(), part.bytes(count))
                .write(part.after(tree.levels()).sparing(root), out.plus(split.offset(part.me())), out, split);
    }
}
