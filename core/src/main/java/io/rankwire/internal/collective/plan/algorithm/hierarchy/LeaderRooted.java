package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bcast or reduce in two phases: among one leader for each group, and within the groups. The root leads its own. */
public final class LeaderRooted extends VectorAlgorithm {
    private final List<VectorAlgorithm> flat;
    private final boolean reduces;

    /** Takes the quickest of {@code flat} for each phase. */
    public LeaderRooted(List<VectorAlgorithm> flat, boolean reduces) {
        super("leaders");
        this.flat = flat;
        this.reduces = reduces;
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
        int most = 0;
        for (VectorAlgorithm choice : flat) most = Math.max(most, choice.rounds(team));
        return 2 * most;
    }

    @Override
    public double cost(Team team, double bytes) {
        Team leaders = team.requireTiers().leaders();
        Team group = team.requireTiers().largestGroup();
        return cheapest(flat, leaders, bytes).cost(leaders, bytes)
                + cheapest(flat, group, bytes).cost(group, bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tiers tiers = part.team().requireTiers();
        int group = tiers.groupOf(part.me());
        int rootGroup = tiers.groupOf(root);
        int local = part.me() - tiers.start(group);
        int leader = group == rootGroup ? root - tiers.start(group) : 0;
        Team leaders = tiers.leaders().with(rootGroup, part.team().rank(root));
        VectorAlgorithm within = cheapest(flat, tiers.largestGroup(), part.bytes(count));
        VectorAlgorithm across = cheapest(flat, leaders, part.bytes(count));
        Part inner = part.after(reduces ? 0 : across.rounds(leaders));
        Part outer = part.after(reduces ? within.rounds(tiers.largestGroup()) : 0);
        within.write(inner.in(tiers.group(group), local), in, out, count, leader);
        if (local == leader) across.write(outer.in(leaders, group), out, out, count, rootGroup);
    }
}
