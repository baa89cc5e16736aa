package io.rankwire.internal.collective.plan.algorithm.group;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.algorithm.allgather.DirectAllGather;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** An allGather in shared memory: each member posts its block once. */
public final class GroupAllGather extends AllGather {
    public GroupAllGather() {
        super(GroupVector.NAME);
    }

    @Override
    public int rounds(Team team) {
        return 1;
    }

    @Override
    public double cost(Team team, double bytes) {
        return team.pricing().groupStep(Collective.ALL_GATHER, bytes);
    }

    /** Every member reads all blocks, however they are divided. */
    @Override
    public double skewPenalty(Team team, double skew) {
        return 1;
    }

    @Override
    public void write(Part part, Place own, Place all, Split split) {
        if (!part.takesGroupSteps()) {
            new DirectAllGather().write(part, own, all, split);
            return;
        }
        boolean inPlace = Part.same(own, all.plus(split.offset(part.me())));
        part.groupStep(
                0, Collective.ALL_GATHER, own, null, all, split, split.count(part.me()), split.largest(), 0, inPlace);
    }
}
