package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.CirculantAllGather;
import io.rankwire.internal.collective.plan.algorithm.allgather.DirectAllGather;
import io.rankwire.internal.collective.plan.algorithm.allgather.RingAllGather;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.CirculantReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.DirectReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.RingReduceScatter;
import java.util.ArrayList;
import java.util.List;

/** The allReduce algorithms that need no tiers. */
public final class AllReduces {
    private AllReduces() {}

    /** Only those for a {@code whole} call cut segments of their own. */
    public static List<VectorAlgorithm> flat(boolean whole) {
        List<VectorAlgorithm> all = new ArrayList<>(List.of(
                new DoublingAllReduce(),
                new HalvingDoublingAllReduce(),
                new BlockwiseAllReduce(new CirculantReduceScatter(), new CirculantAllGather()),
                new BlockwiseAllReduce(new RingReduceScatter(), new RingAllGather()),
                new BlockwiseAllReduce(new DirectReduceScatter(whole), new DirectAllGather()),
                new TreeAllReduce()));
        if (whole) all.add(new DoubleTreeAllReduce());
        return all;
    }
}
