package io.rankwire.internal.collective.plan.algorithm.group;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.DirectReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** A reduceScatter in shared memory: each member combines its block straight out of the others' chunks. */
public final class GroupReduceScatter extends ReduceScatter {
    public GroupReduceScatter() {
        super(GroupVector.NAME);
    }

    @Override
    public Order order(Team team) {
        return Order.CANONICAL;
    }

    @Override
    public int rounds(Team team) {
        return 1;
    }

    @Override
    public double cost(Team team, double bytes) {
        return team.pricing().groupStep(Collective.REDUCE_SCATTER, bytes);
    }

    @Override
    public void write(Part part, Place in, Split split, Place result, @Nullable Place work) {
        if (!part.takesGroupSteps()) {
            new DirectReduceScatter(false).write(part, in, split, result, work);
            return;
        }
        part.groupStep(
                0,
                Collective.REDUCE_SCATTER,
                in,
                split,
                result,
                null,
                split.count(part.me()),
                split.largest(),
                0,
                false);
    }
}
