package io.rankwire.internal.collective.plan.algorithm.allgather;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Phase;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;

/** An allGather that other algorithms can run on any team. */
public abstract class AllGather extends Phase {
    protected AllGather(String name) {
        super(name);
    }

    /** Those that need no tiers. */
    public static List<AllGather> flat() {
        return List.of(new DoublingAllGather(), new CirculantAllGather(), new RingAllGather(), new DirectAllGather());
    }

    /**
     * Writes this member's steps.
     *
     * @param own this member's block, which may already be at its place in {@code all}
     * @param split packed, if the algorithm {@link #needsRankOrder}
     */
    public abstract void write(Part part, Place own, Place all, Split split);

    @Override
    public final void write(Part part, Call call) {
        Split split = Split.of(part.team(), call.outputBlocks(), call.count());
        Place own = call.inPlace() ? Part.OUTPUT.plus(split.offset(part.me())) : Part.INPUT;
        if (split.isPacked() || !needsRankOrder()) {
            write(part, own, Part.OUTPUT, split);
            return;
        }
        Split packed = split.packed();
        Place all = part.scratch(packed.total());
        write(part, own, all, packed);
        for (int block = 0; block < part.size(); block++) {
            Place target = Part.OUTPUT.plus(split.offset(block));
            part.copy(rounds(part.team()), target, all.plus(packed.offset(block)), split.count(block));
        }
    }
}
