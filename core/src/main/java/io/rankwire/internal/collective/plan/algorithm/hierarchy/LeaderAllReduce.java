package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.group.GroupVector;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialBcast;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialReduce;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** Each group reduces to its first member, and only those use the network: the fewest messages between hosts. */
public final class LeaderAllReduce extends VectorAlgorithm {
    public LeaderAllReduce() {
        super("leaders");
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
    public int rounds(Team team) {
        Tiers tiers = team.requireTiers();
        Team group = tiers.largestGroup();
        return up(group).rounds(group)
                + Choices.roundsAmongLeaders(this, Collective.ALL_REDUCE, tiers)
                + down(group).rounds(group);
    }

    @Override
    public double cost(Team team, double bytes) {
        Tiers tiers = team.requireTiers();
        Team group = tiers.largestGroup();
        return up(group).cost(group, bytes)
                + across(tiers, bytes).cost(tiers.leaders(), bytes)
                + down(group).cost(group, bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tiers tiers = part.team().requireTiers();
        int group = tiers.groupOf(part.me());
        Part within = part.in(tiers.group(group), part.me() - tiers.start(group));
        VectorAlgorithm up = up(tiers.largestGroup());
        VectorAlgorithm across = across(tiers, part.bytes(count));
        int upRounds = up.rounds(tiers.largestGroup());
        up.write(within, in, out, count, 0);
        if (within.me() == 0) across.write(part.after(upRounds).in(tiers.leaders(), group), out, out, count, 0);
        down(tiers.largestGroup()).write(within.after(upRounds + across.rounds(tiers.leaders())), out, out, count, 0);
    }

    private VectorAlgorithm across(Tiers tiers, double bytes) {
        return Choices.amongLeaders(this, Collective.ALL_REDUCE, tiers, tiers.leaders(), bytes);
    }

    private static VectorAlgorithm up(Team group) {
        return group.isOneGroup() ? new GroupVector(Collective.REDUCE) : new KnomialReduce();
    }

    private static VectorAlgorithm down(Team group) {
        return group.isOneGroup() ? new GroupVector(Collective.BCAST) : new KnomialBcast();
    }
}
