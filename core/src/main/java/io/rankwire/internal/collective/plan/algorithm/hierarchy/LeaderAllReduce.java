package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allreduce.AllReduces;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialBcast;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialReduce;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each group reduces to its first member, and only those use the network: the fewest messages between hosts. */
public final class LeaderAllReduce extends VectorAlgorithm {
    private final KnomialReduce up = new KnomialReduce();
    private final KnomialBcast down = new KnomialBcast();
    private final List<VectorAlgorithm> flat = AllReduces.flat(true);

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
        int most = 0;
        for (VectorAlgorithm choice : flat) most = Math.max(most, choice.rounds(team));
        return up.rounds(team) + most + down.rounds(team);
    }

    @Override
    public double cost(Team team, double bytes) {
        Team group = team.requireTiers().largestGroup();
        Team leaders = team.requireTiers().leaders();
        return up.cost(group, bytes) + cheapest(flat, leaders, bytes).cost(leaders, bytes) + down.cost(group, bytes);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tiers tiers = part.team().requireTiers();
        int group = tiers.groupOf(part.me());
        Part within = part.in(tiers.group(group), part.me() - tiers.start(group));
        VectorAlgorithm across = cheapest(flat, tiers.leaders(), part.bytes(count));
        int upRounds = up.rounds(tiers.largestGroup());
        up.write(within, in, out, count, 0);
        if (within.me() == 0) across.write(part.after(upRounds).in(tiers.leaders(), group), out, out, count, 0);
        down.write(within.after(upRounds + across.rounds(tiers.leaders())), out, out, count, 0);
    }
}
