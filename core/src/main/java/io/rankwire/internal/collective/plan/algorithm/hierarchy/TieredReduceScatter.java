package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reduces within each group and then along all lanes at once, so that a block leaves a group only once. An instance is
 * made for one team and size.
 */
final class TieredReduceScatter extends ReduceScatter {
    static final BlockRecipe.Family<ReduceScatter> FAMILY = new BlockRecipe.Family<>() {
        @Override
        public List<ReduceScatter> flat(Team team, boolean whole) {
            return Choices.reduceScatters(team, whole);
        }

        @Override
        public ReduceScatter tiered(BlockRecipe<ReduceScatter> recipe) {
            return new TieredReduceScatter(recipe);
        }
    };

    private final BlockRecipe<ReduceScatter> recipe;

    private TieredReduceScatter(BlockRecipe<ReduceScatter> recipe) {
        super(Hierarchical.NAME);
        this.recipe = recipe;
    }

    @Override
    public Order order(Team team) {
        return team.inRankOrder() ? Order.CANONICAL : Order.ANY;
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
    public void write(Part part, Place in, Split split, Place result, @Nullable Place work) {
        int segments = recipe.lanes().segments();
        for (int segment = 0; segment < segments; segment++) {
            Split slices = split.slices(part.size(), segment, segments);
            Place slice = result.plus(slices.offset(part.me()) - split.offset(part.me()));
            writeSegment(part.after(segment), in, slices, slice);
            part.keepScratch();
        }
    }

    private void writeSegment(Part part, Place in, Split blocks, Place result) {
        Tiers tiers = part.team().requireTiers();
        var lanes = new Lanes(part.team(), blocks);
        int me = part.me();
        int group = tiers.groupOf(me);
        int local = me - tiers.start(group);
        Place packed = part.scratch(blocks.total());
        Split byLane = lanes.byLane(group);
        Place lane = packed.plus(byLane.offset(local));
        ReduceScatter across = recipe.lanes().across();

        for (int member = 0; member < part.size(); member++) {
            part.copy(0, packed.plus(lanes.offset(member)), in.plus(blocks.offset(member)), blocks.count(member));
        }
        recipe.within().write(part.in(tiers.group(group), local), packed, byLane, lane, packed);
        Part second = part.after(recipe.within().rounds(tiers.largestGroup()));
        int last = across.rounds(tiers.lane(0));
        if (local >= tiers.lanes()) {
            second.receive(last, tiers.start(group) + local % tiers.lanes(), result, blocks.count(me));
            return;
        }
        Place carried = packed.plus(lanes.offset(me));
        across.write(second.in(tiers.lane(local), group), lane, lanes.byGroup(local), carried, lane);
        for (int rider = me + tiers.lanes(); rider < tiers.start(group + 1); rider += tiers.lanes()) {
            second.send(last, rider, packed.plus(lanes.offset(rider)), blocks.count(rider));
        }
        second.copy(last, result, carried, blocks.count(me));
    }
}
