package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;

/**
 * Gathers along all lanes at once and then within each group, so that a block enters a group only once. An instance is
 * made for one team and size.
 */
final class TieredAllGather extends AllGather {
    static final BlockRecipe.Family<AllGather> FAMILY = new BlockRecipe.Family<>() {
        @Override
        public List<AllGather> flat(Team team, boolean whole) {
            return Choices.allGathers(team);
        }

        @Override
        public AllGather tiered(BlockRecipe<AllGather> recipe) {
            return new TieredAllGather(recipe);
        }
    };

    private final BlockRecipe<AllGather> recipe;

    private TieredAllGather(BlockRecipe<AllGather> recipe) {
        super(Hierarchical.NAME);
        this.recipe = recipe;
    }

    @Override
    public int rounds(Team team) {
        return recipe.rounds(team.requireTiers());
    }

    @Override
    public int steps(Team team) {
        return recipe.lanes().segments() * team.size();
    }

    @Override
    public double cost(Team team, double bytes) {
        return recipe.lanes().nanos();
    }

    @Override
    public void write(Part part, Place own, Place all, Split split) {
        int segments = recipe.lanes().segments();
        for (int segment = 0; segment < segments; segment++) {
            Split slices = split.slices(part.size(), segment, segments);
            Place slice = own.plus(slices.offset(part.me()) - split.offset(part.me()));
            writeSegment(part.after(segment), slice, all, slices);
            part.keepScratch();
        }
    }

    private void writeSegment(Part part, Place own, Place all, Split blocks) {
        Tiers tiers = part.team().requireTiers();
        var lanes = new Lanes(part.team(), blocks);
        int me = part.me();
        int group = tiers.groupOf(me);
        int local = me - tiers.start(group);
        Place packed = part.scratch(blocks.total());
        Split byLane = lanes.byLane(group);
        Place lane = packed.plus(byLane.offset(local));
        AllGather across = recipe.lanes().across();
        Part first = part.after(Lanes.riderRounds(tiers));

        if (local >= tiers.lanes()) {
            part.send(0, tiers.start(group) + local % tiers.lanes(), own, blocks.count(me));
        } else {
            for (int rider = me + tiers.lanes(); rider < tiers.start(group + 1); rider += tiers.lanes()) {
                part.receive(0, rider, packed.plus(lanes.offset(rider)), blocks.count(rider));
            }
            Place carried = packed.plus(lanes.offset(me));
            part.copy(0, carried, own, blocks.count(me));
            across.write(first.in(tiers.lane(local), group), carried, lane, lanes.byGroup(local));
        }
        Part second = first.after(across.rounds(tiers.lane(0)));
        recipe.within().write(second.in(tiers.group(group), local), lane, packed, byLane);
        int last = recipe.within().rounds(tiers.largestGroup());
        for (int member = 0; member < part.size(); member++) {
            second.copy(last, all.plus(blocks.offset(member)), packed.plus(lanes.offset(member)), blocks.count(member));
        }
    }
}
