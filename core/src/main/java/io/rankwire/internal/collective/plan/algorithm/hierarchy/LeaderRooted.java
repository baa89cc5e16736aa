package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** A bcast or reduce in two phases: among one leader for each group, and within the groups. The root leads its own. */
public final class LeaderRooted extends VectorAlgorithm {
    private final Collective collective;
    private final boolean reduces;

    public LeaderRooted(Collective collective) {
        super("leaders");
        this.collective = collective;
        this.reduces = collective == Collective.REDUCE;
    }

    @Override
    public Order order(Team team) {
        return team.inRankOrder() || !reduces ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return team.whyFlat();
    }

    @Override
    public int rounds(Team team) {
        Tiers tiers = team.requireTiers();
        return Choices.mostRounds(collective, tiers.largestGroup())
                + Choices.roundsAmongLeaders(this, collective, tiers);
    }

    @Override
    public double cost(Team team, double bytes) {
        Tiers tiers = team.requireTiers();
        return Choices.amongLeaders(this, collective, tiers, tiers.leaders(), bytes)
                        .cost(tiers.leaders(), bytes)
                + within(tiers, bytes).cost(tiers.largestGroup(), bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tiers tiers = part.team().requireTiers();
        int group = tiers.groupOf(part.me());
        int local = part.me() - tiers.start(group);
        int leader = tiers.leaderOf(group, root);
        Team leaders = tiers.leaders(root);
        VectorAlgorithm within = within(tiers, part.bytes(count));
        VectorAlgorithm across = Choices.amongLeaders(this, collective, tiers, leaders, part.bytes(count));
        Part inner = part.after(reduces ? 0 : across.rounds(leaders));
        Part outer = part.after(reduces ? within.rounds(tiers.largestGroup()) : 0);
        within.write(inner.in(tiers.group(group), local), in, out, count, leader);
        if (local == leader) across.write(outer.in(leaders, group), out, out, count, tiers.groupOf(root));
    }

    private VectorAlgorithm within(Tiers tiers, double bytes) {
        return cheapest(Choices.vectors(collective, tiers.largestGroup(), true), tiers.largestGroup(), bytes);
    }
}
