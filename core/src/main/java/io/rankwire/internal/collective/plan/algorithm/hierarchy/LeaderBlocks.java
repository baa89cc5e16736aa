package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.group.GroupBlocks;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** A gather or scatter in which one leader for each group handles its members' blocks, and so on up to the root. */
public final class LeaderBlocks extends Algorithm {
    private final Collective collective;
    private final boolean gathers;

    public LeaderBlocks(Collective collective) {
        super("leaders");
        this.collective = collective;
        this.gathers = collective == Collective.GATHER;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return call.uneven() ? "with per-rank counts, only the root knows the sizes of the blocks" : team.whyFlat();
    }

    @Override
    public double cost(Team team, double bytes) {
        return (team.isIdentity() ? 0 : team.pricing().copy(bytes + team.size() * Pricing.LOCAL_STEP_BYTES))
                + costOfTiers(team, team.requireTiers(), bytes);
    }

    @Override
    public void write(Part part, Call call) {
        int root = part.team().indexOf(call.root());
        Split blocks = Split.of(part.team(), null, call.count());
        Split packed = blocks.packed();
        Place own = gathers ? Part.INPUT : Part.OUTPUT;
        Place all = gathers ? Part.OUTPUT : Part.INPUT;
        Tiers tiers = part.team().requireTiers();
        if (part.me() != root || blocks.isPacked()) {
            move(
                    part,
                    tiers,
                    part.me() == root && call.inPlace() ? all.plus(blocks.offset(root)) : own,
                    all,
                    packed,
                    root);
            return;
        }
        // Neighbours' blocks travel together, so the root puts them in the team's order.
        Place sorted = part.scratch(packed.total());
        for (int member = 0; member < part.size() && !gathers; member++)
            part.copy(0, sorted.plus(packed.offset(member)), all.plus(blocks.offset(member)), call.count());
        move(part, tiers, own, sorted, packed, root);
        int last = 1 + rounds(tiers.leaders(root), tiers.groupOf(root));
        for (int member = 0; member < part.size() && gathers; member++)
            part.copy(last, all.plus(blocks.offset(member)), sorted.plus(packed.offset(member)), call.count());
    }

    private double costOfTiers(Team team, Tiers tiers, double bytes) {
        Team group = tiers.largestGroup();
        Team leaders = tiers.leaders();
        Tiers above = tiersAbove(leaders);
        return GroupBlocks.cost(group, collective, bytes * group.size() / team.size())
                + (above == null ? GroupBlocks.cost(leaders, collective, bytes) : costOfTiers(leaders, above, bytes));
    }

    /** {@code blocks} are packed, and {@code all} is used on the root alone. */
    private void move(Part part, Tiers tiers, Place own, Place all, Split blocks, int root) {
        int group = tiers.groupOf(part.me());
        int start = tiers.start(group);
        int leader = tiers.leaderOf(group, root);
        Team leaders = tiers.leaders(root);
        int rootGroup = tiers.groupOf(root);
        long[] byMember = new long[tiers.size(group) + 1];
        for (int i = 0; i < byMember.length; i++) byMember[i] = blocks.count(start, start + i);
        Place held = part.me() == root ? all.plus(blocks.offset(start)) : part.scratch(byMember[byMember.length - 1]);
        Part within = part.after(gathers ? 0 : rounds(leaders, rootGroup)).in(tiers.group(group), part.me() - start);
        GroupBlocks.write(within, collective, own, held, Split.ofTotals(byMember), leader);
        if (within.me() != leader) return;

        long[] byGroup = new long[tiers.groups() + 1];
        for (int i = 0; i < byGroup.length; i++) byGroup[i] = blocks.count(0, tiers.start(i));
        Part across = part.after(gathers ? 1 : 0).in(leaders, group);
        Tiers above = tiersAbove(leaders);
        if (above == null) GroupBlocks.write(across, collective, held, all, Split.ofTotals(byGroup), rootGroup);
        else move(across, above, held, all, Split.ofTotals(byGroup), rootGroup);
    }

    private static int rounds(Team leaders, int root) {
        Tiers above = tiersAbove(leaders);
        return above == null ? 1 : 1 + rounds(above.leaders(root), above.groupOf(root));
    }

    /** Leaders are divided again until one is left on each host. */
    private static @Nullable Tiers tiersAbove(Team leaders) {
        return leaders.isOneGroup() || leaders.pricing().mostOnAHost() == 1 ? null : leaders.tiers();
    }
}
