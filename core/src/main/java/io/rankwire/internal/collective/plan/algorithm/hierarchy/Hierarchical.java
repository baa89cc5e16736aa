package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Phase;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import org.jspecify.annotations.Nullable;

/** Every member carries a share of its group's data to the other groups, by the phases that are quickest for the call. */
public final class Hierarchical extends Algorithm {
    static final String NAME = "hierarchical";

    private final Collective collective;

    public Hierarchical(Collective collective) {
        super(NAME);
        this.collective = collective;
    }

    @Override
    public Order order(Team team) {
        boolean combines = collective != Collective.BCAST && collective != Collective.ALL_GATHER;
        return team.inRankOrder() || !combines ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return team.whyFlat();
    }

    @Override
    public double cost(Team team, double bytes) {
        return quickest(team, bytes).cost(team, bytes);
    }

    @Override
    public void write(Part part, Call call) {
        long count = switch (collective) {
            case ALL_GATHER ->
                Split.of(part.team(), call.outputBlocks(), call.count()).total();
            case REDUCE_SCATTER ->
                Split.of(part.team(), call.inputBlocks(), call.count()).total();
            default -> call.count();
        };
        quickest(part.team(), part.bytes(count)).write(part, call);
    }

    private Phase quickest(Team team, double bytes) {
        return switch (collective) {
            case ALL_GATHER -> BlockRecipe.quickest(TieredAllGather.FAMILY, team, bytes, true);
            case REDUCE_SCATTER -> BlockRecipe.quickest(TieredReduceScatter.FAMILY, team, bytes, true);
            default -> TieredVector.quickest(collective, team, bytes, true);
        };
    }
}
