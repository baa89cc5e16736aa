package io.rankwire.internal.collective.plan.algorithm.reducescatter;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Phase;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reduceScatter that other algorithms can run on any team. */
public abstract class ReduceScatter extends Phase {
    protected ReduceScatter(String name) {
        super(name);
    }

    /** Those that need no tiers. Only those for a {@code whole} call cut slices of their own. */
    public static List<ReduceScatter> flat(boolean whole) {
        return List.of(
                new HalvingReduceScatter(),
                new CirculantReduceScatter(),
                new RingReduceScatter(),
                new DirectReduceScatter(whole));
    }

    /**
     * Writes this member's steps.
     *
     * @param split packed, if the algorithm {@link #needsRankOrder}
     * @param result may be this member's block of {@code in} or of {@code work}
     * @param work a vector that may be overwritten, perhaps {@code in} itself; without one, scratch is taken
     */
    public abstract void write(Part part, Place in, Split split, Place result, @Nullable Place work);

    /** Two members can combine in only one way. */
    @Override
    public Order order(Team team) {
        return team.size() <= 2 ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public final void write(Part part, Call call) {
        Split split = Split.of(part.team(), call.inputBlocks(), call.count());
        if (split.isPacked() || !needsRankOrder()) {
            write(part, Part.INPUT, split, Part.OUTPUT, null);
            return;
        }
        Split packed = split.packed();
        Place all = part.scratch(packed.total());
        for (int block = 0; block < part.size(); block++) {
            part.copy(0, all.plus(packed.offset(block)), Part.INPUT.plus(split.offset(block)), split.count(block));
        }
        write(part, all, packed, Part.OUTPUT, all);
    }
}
