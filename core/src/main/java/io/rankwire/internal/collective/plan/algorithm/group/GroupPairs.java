package io.rankwire.internal.collective.plan.algorithm.group;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.alltoall.PairwiseAllToAll;
import io.rankwire.internal.collective.plan.algorithm.rooted.LinearBlocks;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;

/**
 * A whole call in which each pair of members has a block of its own: an allToAll, a gather or a scatter. Where they do not
 * all know the counts, the step begins by exchanging them. The team is in rank order.
 */
public final class GroupPairs extends Algorithm {
    private final Collective pattern;

    public GroupPairs(Collective pattern) {
        super(GroupVector.NAME);
        this.pattern = pattern;
    }

    @Override
    public double cost(Team team, double bytes) {
        return team.pricing().groupStep(pattern, bytes);
    }

    @Override
    public void write(Part part, Call call) {
        boolean toAll = pattern == Collective.ALL_TO_ALL;
        if (!part.takesGroupSteps()) {
            (toAll ? new PairwiseAllToAll(name(), MemoryGroup.MAX_MEMBERS) : new LinearBlocks()).write(part, call);
            return;
        }
        boolean isRoot = part.me() == call.root();
        boolean allIn = toAll || (isRoot && pattern == Collective.SCATTER);
        boolean allOut = toAll || (isRoot && pattern == Collective.GATHER);
        part.groupStep(
                0,
                pattern,
                Part.INPUT,
                allIn ? Split.of(part.team(), call.inputBlocks(), call.count()) : null,
                Part.OUTPUT,
                allOut ? Split.of(part.team(), call.outputBlocks(), call.count()) : null,
                call.count(),
                call.uneven() ? GroupStep.UNKNOWN : call.count(),
                call.root(),
                call.inPlace());
    }
}
