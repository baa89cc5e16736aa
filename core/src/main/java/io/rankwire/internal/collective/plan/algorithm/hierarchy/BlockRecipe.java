package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Phase;
import io.rankwire.internal.collective.plan.algorithm.Stage;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import java.util.ArrayList;
import java.util.List;

/** The phases of a tiered allGather or reduceScatter, which mirror each other, for one team and size. */
record BlockRecipe<P extends Phase>(P within, Recipe<P> lanes) {
    /** The algorithms of one collective. */
    interface Family<P extends Phase> {
        /** Those for a {@code whole} call may cut segments of their own. */
        List<P> flat(Team team, boolean whole);

        P tiered(BlockRecipe<P> recipe);
    }

    /** Only the {@code outermost} tier cuts segments. */
    static <P extends Phase> P quickest(Family<P> family, Team team, double bytes, boolean outermost) {
        int most = outermost ? Recipe.mostSegments(team.requireTiers(), bytes, team.size()) : 1;
        BlockRecipe<P> best = of(family, team, bytes, 1, outermost);
        for (int segments = 2; segments <= most; segments *= 2) {
            BlockRecipe<P> next = of(family, team, bytes / segments, segments, false);
            if (next.lanes.nanos() < best.lanes.nanos()) best = next;
        }
        return family.tiered(best);
    }

    private static <P extends Phase> BlockRecipe<P> of(
            Family<P> family, Team team, double bytes, int segments, boolean whole) {
        Tiers tiers = team.requireTiers();
        Team group = tiers.largestGroup();
        double skew = Lanes.skew(team);
        double share = bytes * Lanes.largestShare(team);
        P within = Algorithm.cheapest(family.flat(group, whole), group, bytes, skew);
        var local = new Stage(
                within.rounds(group) + Lanes.riderRounds(tiers),
                within.cost(group, bytes, skew) + Lanes.handlingCost(team, bytes));
        List<P> choices = new ArrayList<>(family.flat(tiers.lane(0), whole));
        if (tiers.lane(0).tiers() != null) choices.add(quickest(family, tiers.lane(0), share, false));
        return new BlockRecipe<>(within, Recipe.of(tiers, segments, local, choices, share));
    }

    int rounds(Tiers tiers) {
        int segment = within.rounds(tiers.largestGroup()) + lanes.across().rounds(tiers.lane(0));
        return segment + Lanes.riderRounds(tiers) + lanes.segments() - 1;
    }
}
