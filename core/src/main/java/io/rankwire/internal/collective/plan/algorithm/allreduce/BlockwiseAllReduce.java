package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.schedule.Place;

/** A reduceScatter and the allGather of the same name, with the output as working space: ring, circulant and direct. */
public final class BlockwiseAllReduce extends VectorAlgorithm {
    private final ReduceScatter first;
    private final AllGather second;

    BlockwiseAllReduce(ReduceScatter first, AllGather second) {
        super(first.name());
        this.first = first;
        this.second = second;
    }

    @Override
    public Order order(Team team) {
        return first.order(team);
    }

    @Override
    public int rounds(Team team) {
        return first.rounds(team) + second.rounds(team);
    }

    @Override
    public int steps(Team team) {
        return first.steps(team) + second.steps(team);
    }

    @Override
    public double cost(Team team, double bytes) {
        return first.cost(team, bytes) + second.cost(team, bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Split split = Split.even(count, part.size());
        Place own = out.plus(split.offset(part.me()));
        first.write(part, in, split, own, out);
        second.write(part.after(first.rounds(part.team())), own, out, split);
    }
}
