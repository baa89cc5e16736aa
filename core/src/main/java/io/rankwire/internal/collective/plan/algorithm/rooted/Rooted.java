package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import java.util.List;

/** The bcast and reduce algorithms that need no tiers. Only those for a {@code whole} call cut segments of their own. */
public final class Rooted {
    private Rooted() {}

    public static List<VectorAlgorithm> bcasts(boolean whole) {
        return List.of(new KnomialBcast(), new ChainBcast(whole), new ScatterAllGatherBcast());
    }

    public static List<VectorAlgorithm> reduces(boolean whole) {
        return List.of(new KnomialReduce(), new ChainReduce(whole), new ReduceScatterGatherReduce(whole));
    }
}
