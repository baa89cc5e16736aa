package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tree;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;

/** The quickest reduceScatter, whose blocks then go up a binomial tree. */
final class ReduceScatterGatherReduce extends VectorAlgorithm {
    private final List<ReduceScatter> reduceScatters;

    ReduceScatterGatherReduce(boolean whole) {
        super("reduce-scatter-gather");
        reduceScatters = ReduceScatter.flat(whole);
    }

    @Override
    public Order order(Team team) {
        return team.inRankOrder() ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public int rounds(Team team) {
        int most = 0;
        for (ReduceScatter choice : reduceScatters) most = Math.max(most, choice.rounds(team));
        return most + ceilLog2(team.size());
    }

    @Override
    public double cost(Team team, double bytes) {
        return cheapest(reduceScatters, team, bytes).cost(team, bytes)
                + new Tree(team.size(), 2, 0).cost(team, 0, bytes / team.size(), false);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        var tree = new Tree(part.size(), 2, root);
        Split split = Split.even(count, part.size());
        ReduceScatter first = cheapest(reduceScatters, part.team(), part.bytes(count));
        first.write(part, in, split, out.plus(split.offset(part.me())), out);
        tree.gather(part.after(first.rounds(part.team())), out.plus(split.offset(tree.firstBelow(part.me()))), split);
    }
}
