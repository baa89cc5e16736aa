package io.rankwire.internal.algorithm.allgather;

import io.rankwire.internal.algorithm.Algorithm;
import io.rankwire.internal.algorithm.Lanes;
import io.rankwire.internal.algorithm.Part;
import io.rankwire.internal.algorithm.Split;
import io.rankwire.internal.algorithm.Team;
import io.rankwire.internal.algorithm.Tiers;
import io.rankwire.internal.schedule.Call;
import io.rankwire.internal.schedule.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers along all lanes at once and then within each group, so that a block enters a group only once. */
public final class HierarchicalAllGather extends Algorithm {
    private final List<AllGather> flat = AllGather.flat();

    public HierarchicalAllGather() {
        super("hierarchical");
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
        AllGather within = cheapest(flat, group, bytes, skew);
        return Lanes.handlingCost(team, bytes)
                + cheapest(flat, tiers.lane(0), share).cost(tiers.lane(0), share)
                + within.cost(group, bytes * within.skewPenalty(group, skew));
    }

    @Override
    public void write(Part part, Call call) {
        Tiers tiers = part.team().requireTiers();
        Split blocks = Split.of(part.team(), call.outputBlocks(), call.count());
        var lanes = new Lanes(part.team(), blocks);
        int me = part.me();
        int group = tiers.groupOf(me);
        int local = me - tiers.start(group);
        double bytes = part.bytes(blocks.total());
        AllGather across = cheapest(flat, tiers.lane(0), bytes * Lanes.largestShare(part.team()));
        AllGather within = cheapest(flat, tiers.largestGroup(), bytes, Lanes.skew(part.team()));
        Place own = call.inPlace() ? Part.OUTPUT.plus(blocks.offset(me)) : Part.INPUT;
        Place all = part.scratch(blocks.total());
        Split byLane = lanes.byLane(group);
        Place lane = all.plus(byLane.offset(local));

        if (local >= tiers.lanes()) {
            part.send(0, tiers.start(group) + local % tiers.lanes(), own, blocks.count(me));
        } else {
            for (int rider = me + tiers.lanes(); rider < tiers.start(group + 1); rider += tiers.lanes()) {
                part.receive(0, rider, all.plus(lanes.offset(rider)), blocks.count(rider));
            }
            Place carried = all.plus(lanes.offset(me));
            part.copy(0, carried, own, blocks.count(me));
            across.write(part.after(1).in(tiers.lane(local), group), carried, lane, lanes.byGroup(local));
        }
        Part second = part.after(1 + across.rounds(tiers.lane(0)));
        within.write(second.in(tiers.group(group), local), lane, all, byLane);
        int last = within.rounds(tiers.largestGroup());
        for (int member = 0; member < part.size(); member++) {
            Place target = Part.OUTPUT.plus(blocks.offset(member));
            second.copy(last, target, all.plus(lanes.offset(member)), blocks.count(member));
        }
    }
}
