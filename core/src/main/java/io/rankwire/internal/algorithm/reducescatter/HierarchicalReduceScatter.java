package io.rankwire.internal.algorithm.reducescatter;

import io.rankwire.internal.algorithm.Algorithm;
import io.rankwire.internal.algorithm.Lanes;
import io.rankwire.internal.algorithm.Order;
import io.rankwire.internal.algorithm.Part;
import io.rankwire.internal.algorithm.Split;
import io.rankwire.internal.algorithm.Team;
import io.rankwire.internal.algorithm.Tiers;
import io.rankwire.internal.schedule.Call;
import io.rankwire.internal.schedule.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces within each group and then along all lanes at once, so that a block leaves a group only once. */
public final class HierarchicalReduceScatter extends Algorithm {
    private final List<ReduceScatter> flat = ReduceScatter.flat();

    public HierarchicalReduceScatter() {
        super("hierarchical");
    }

    @Override
    public Order order(Team team) {
        return team.inRankOrder() ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return team.whyFlat();
    }

    @Override
    public double cost(Team team, double bytes) {
        Tiers tiers = team.requireTiers();
        Team group = tiers.largestGroup();
        double skew = Lanes.skew(team);
        double share = bytes * Lanes.largestShare(team);
        ReduceScatter within = cheapest(flat, group, bytes, skew);
        return Lanes.handlingCost(team, bytes)
                + within.cost(group, bytes * within.skewPenalty(group, skew))
                + cheapest(flat, tiers.lane(0), share).cost(tiers.lane(0), share);
    }

    @Override
    public void write(Part part, Call call) {
        Tiers tiers = part.team().requireTiers();
        Split blocks = Split.of(part.team(), call.inputBlocks(), call.count());
        var lanes = new Lanes(part.team(), blocks);
        int me = part.me();
        int group = tiers.groupOf(me);
        int local = me - tiers.start(group);
        double bytes = part.bytes(blocks.total());
        ReduceScatter within = cheapest(flat, tiers.largestGroup(), bytes, Lanes.skew(part.team()));
        ReduceScatter across = cheapest(flat, tiers.lane(0), bytes * Lanes.largestShare(part.team()));
        Place all = part.scratch(blocks.total());
        Split byLane = lanes.byLane(group);
        Place lane = all.plus(byLane.offset(local));

        for (int member = 0; member < part.size(); member++) {
            Place source = Part.INPUT.plus(blocks.offset(member));
            part.copy(0, all.plus(lanes.offset(member)), source, blocks.count(member));
        }
        within.write(part.in(tiers.group(group), local), all, byLane, lane, all);
        Part second = part.after(within.rounds(tiers.largestGroup()));
        int last = across.rounds(tiers.lane(0));
        if (local >= tiers.lanes()) {
            second.receive(last, tiers.start(group) + local % tiers.lanes(), Part.OUTPUT, blocks.count(me));
            return;
        }
        Place carried = all.plus(lanes.offset(me));
        across.write(second.in(tiers.lane(local), group), lane, lanes.byGroup(local), carried, lane);
        for (int rider = me + tiers.lanes(); rider < tiers.start(group + 1); rider += tiers.lanes()) {
            second.send(last, rider, all.plus(lanes.offset(rider)), blocks.count(rider));
        }
        second.copy(last, Part.OUTPUT, carried, blocks.count(me));
    }
}
