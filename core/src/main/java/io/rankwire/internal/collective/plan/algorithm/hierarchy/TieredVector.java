package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Phase;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Stage;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.algorithm.group.GroupBlocks;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An allReduce as a reduceScatter within each group, an allReduce along every lane, and an allGather within each group.
 * A bcast starts with a scatter in the root's group instead, and a reduce ends with a gather there. What runs along the
 * lanes may be tiered in turn: NUMA nodes, hosts, then leaf switches, then the core. An instance is made for one team and size.
 */
final class TieredVector extends VectorAlgorithm {
    private final @Nullable ReduceScatter first;
    private final Recipe<VectorAlgorithm> recipe;
    private final @Nullable AllGather last;

    private TieredVector(@Nullable ReduceScatter first, Recipe<VectorAlgorithm> recipe, @Nullable AllGather last) {
        super(Hierarchical.NAME);
        this.first = first;
        this.recipe = recipe;
        this.last = last;
    }

    /** Only the {@code outermost} tier cuts segments. */
    static TieredVector quickest(Collective collective, Team team, double bytes, boolean outermost) {
        Tiers tiers = team.requireTiers();
        int most = outermost
                ? Recipe.mostSegments(tiers, bytes, tiers.largestGroup().size())
                : 1;
        TieredVector best = quickest(collective, tiers, bytes, 1, outermost);
        for (int segments = 2; segments <= most; segments *= 2) {
            TieredVector next = quickest(collective, tiers, bytes / segments, segments, false);
            if (next.recipe.nanos() < best.recipe.nanos()) best = next;
        }
        return best;
    }

    private static TieredVector quickest(
            Collective collective, Tiers tiers, double bytes, int segments, boolean whole) {
        Team group = tiers.largestGroup();
        double skew = (double) group.size() / tiers.lanes();
        double share = bytes / tiers.lanes();
        ReduceScatter first = collective == Collective.BCAST
                ? null
                : cheapest(Choices.reduceScatters(group, whole), group, bytes, skew);
        AllGather last =
                collective == Collective.REDUCE ? null : cheapest(Choices.allGathers(group), group, bytes, skew);
        double fanNs = group.isOneGroup()
                ? GroupBlocks.cost(group, first == null ? Collective.SCATTER : Collective.GATHER, bytes)
                : group.pricing().fan(1, Math.min(tiers.lanes(), group.size() - 1), share, false);
        var within = new Stage(
                rounds(first, tiers) + rounds(last, tiers),
                (first == null ? fanNs : first.cost(group, bytes, skew))
                        + (last == null ? fanNs : last.cost(group, bytes, skew)));
        List<VectorAlgorithm> choices = new ArrayList<>(Choices.vectors(collective, tiers.lane(0), whole));
        if (tiers.lane(0).tiers() != null) choices.add(quickest(collective, tiers.lane(0), share, false));
        return new TieredVector(first, Recipe.of(tiers, segments, within, choices, share), last);
    }

    @Override
    public int rounds(Team team) {
        Tiers tiers = team.requireTiers();
        return rounds(first, tiers)
                + recipe.across().rounds(tiers.lane(0))
                + rounds(last, tiers)
                + recipe.segments()
                - 1;
    }

    private static int rounds(@Nullable Phase within, Tiers tiers) {
        return within == null ? 1 : within.rounds(tiers.largestGroup());
    }

    @Override
    public int steps(Team team) {
        Tiers tiers = team.requireTiers();
        return recipe.segments()
                * (tiers.largestGroup().size() + recipe.across().steps(tiers.lane(0)));
    }

    @Override
    public double cost(Team team, double bytes) {
        return recipe.nanos();
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Split segments = Split.even(count, recipe.segments());
        for (int segment = 0; segment < recipe.segments(); segment++) {
            long offset = segments.offset(segment);
            writeSegment(part.after(segment), in.plus(offset), out.plus(offset), segments.count(segment), root);
            part.keepScratch();
        }
    }

    private void writeSegment(Part part, Place in, Place out, long count, int root) {
        Tiers tiers = part.team().requireTiers();
        int group = tiers.groupOf(part.me());
        int local = part.me() - tiers.start(group);
        int rootGroup = tiers.groupOf(root);
        int localRoot = root - tiers.start(rootGroup);
        Part within = part.in(tiers.group(group), local);
        Split shares = Split.even(count, tiers.lanes());
        Place share = out.plus(shares.offset(local));

        if (first != null) first.write(within, in, shares, share, out);
        else if (group == rootGroup) exchangeShares(within, localRoot, tiers.lanes(), out, shares, true);
        int round = rounds(first, tiers);
        if (local < tiers.lanes()) {
            Part lane = part.after(round).in(tiers.lane(local), group);
            recipe.across().write(lane, share, share, shares.count(local), rootGroup);
        }
        Part closing = within.after(round + recipe.across().rounds(tiers.lane(0)));
        if (first == null && group == rootGroup) closing = closing.sparing(localRoot);
        if (last != null) last.write(closing, share, out, shares);
        else if (group == rootGroup) exchangeShares(closing, localRoot, tiers.lanes(), out, shares, false);
    }

    /** The root hands each lane its share of the vector, or takes it back. */
    private static void exchangeShares(Part part, int root, int lanes, Place vector, Split shares, boolean fromRoot) {
        if (part.team().isOneGroup()) {
            Place share = vector.plus(shares.offset(part.me()));
            GroupBlocks.write(part, fromRoot ? Collective.SCATTER : Collective.GATHER, share, vector, shares, root);
            return;
        }
        for (int lane = 0; lane < lanes; lane++) {
            int from = fromRoot ? root : lane;
            int to = fromRoot ? lane : root;
            if (from == to) continue;
            if (part.me() == from) part.send(0, to, vector.plus(shares.offset(lane)), shares.count(lane));
            if (part.me() == to) part.receive(0, from, vector.plus(shares.offset(lane)), shares.count(lane));
        }
    }
}
