package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialBcast;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialReduce;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Up a k-nomial tree and down again: the fewest messages, in the canonical order. */
public final class TreeAllReduce extends VectorAlgorithm {
    private final KnomialReduce up = new KnomialReduce();
    private final KnomialBcast down = new KnomialBcast();

    public TreeAllReduce() {
        super("tree");
    }

    @Override
    public int rounds(Team team) {
        return up.rounds(team) + down.rounds(team);
    }

    @Override
    public double cost(Team team, double bytes) {
        return up.cost(team, bytes) + down.cost(team, bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        up.write(part, in, out, count, 0);
        down.write(part.after(up.rounds(part.team())), out, out, count, 0);
    }
}
