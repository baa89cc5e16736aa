package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/**
 * A barrier, reduce or reduceScatter as an allReduce whose surplus is dropped. It moves up to twice the data, but keeps
 * the canonical order at sizes where nothing else does so cheaply.
 */
public final class ByAllReduce extends Algorithm {
    private final VectorAlgorithm allReduce;
    private final Collective collective;

    public ByAllReduce(String name, Collective collective, VectorAlgorithm allReduce) {
        super(name);
        this.collective = collective;
        this.allReduce = allReduce;
    }

    @Override
    public Order order(Team team) {
        return allReduce.order(team);
    }

    @Override
    public boolean needsRankOrder() {
        return collective == Collective.REDUCE_SCATTER;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return allReduce.refusal(team, call);
    }

    @Override
    public double cost(Team team, double bytes) {
        return allReduce.cost(team, bytes);
    }

    @Override
    public double skewPenalty(Team team, double skew) {
        return 1;
    }

    @Override
    public void write(Part part, Call call) {
        if (collective != Collective.REDUCE_SCATTER) {
            allReduce.write(part, call);
            return;
        }
        Split split = Split.of(part.team(), call.inputBlocks(), call.count());
        Split packed = split.packed();
        Place all = part.scratch(split.total());
        for (int block = 0; block < part.size() && !split.isPacked(); block++) {
            part.copy(0, all.plus(packed.offset(block)), Part.INPUT.plus(split.offset(block)), split.count(block));
        }
        allReduce.write(part, split.isPacked() ? Part.INPUT : all, all, split.total(), 0);
        Place own = all.plus(packed.offset(part.me()));
        part.copy(allReduce.rounds(part.team()), Part.OUTPUT, own, split.count(part.me()));
    }
}
