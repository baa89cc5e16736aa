package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import java.util.Arrays;

/**
 * A team's blocks packed by lane, and within a lane by group, so that both a lane and one group's share of it are single
 * runs. Where a group has more members than there are lanes, member j's block rides in lane j mod lanes.
 */
final class Lanes {
    private final Tiers tiers;
    private final long[] offsets;
    private final long[][] groupTotals;
    private final long[] laneTotals;

    Lanes(Team team, Split blocks) {
        tiers = team.requireTiers();
        offsets = new long[team.size()];
        groupTotals = new long[tiers.lanes()][tiers.groups() + 1];
        laneTotals = new long[tiers.lanes() + 1];
        long next = 0;
        for (int lane = 0; lane < tiers.lanes(); lane++) {
            for (int group = 0; group < tiers.groups(); group++) {
                for (int local = lane; local < tiers.size(group); local += tiers.lanes()) {
                    offsets[tiers.start(group) + local] = next;
                    next += blocks.count(tiers.start(group) + local);
                }
                groupTotals[lane][group + 1] = next - laneTotals[lane];
            }
            laneTotals[lane + 1] = next;
        }
    }

    /** Where a member's block lies. */
    long offset(int member) {
        return offsets[member];
    }

    /** The vector by lane, for the members of a group. */
    Split byLane(int group) {
        long[] totals = Arrays.copyOf(laneTotals, tiers.size(group) + 1);
        Arrays.fill(totals, laneTotals.length, totals.length, laneTotals[tiers.lanes()]);
        return Split.ofTotals(totals);
    }

    /** One lane by group. */
    Split byGroup(int lane) {
        return Split.ofTotals(groupTotals[lane]);
    }

    /** The part of a vector of even blocks that is in the first lane, which has the most riders. */
    static double largestShare(Team team) {
        Tiers tiers = team.requireTiers();
        return (double) tiers.mostInALane() / team.size();
    }

    /** That part over what a member of the largest group holds on average. */
    static double skew(Team team) {
        return Math.max(
                1, largestShare(team) * team.requireTiers().largestGroup().size());
    }

    /** One if some blocks ride in another member's lane. */
    static int riderRounds(Tiers tiers) {
        return tiers.largestGroup().size() > tiers.lanes() ? 1 : 0;
    }

    /** The time for blocks to reach or leave their lanes, and to be packed or unpacked. */
    static double handlingCost(Team team, double bytes) {
        Tiers tiers = team.requireTiers();
        Team group = tiers.largestGroup();
        int riders = Math.ceilDiv(group.size(), tiers.lanes()) - 1;
        return team.pricing().copy(bytes + team.size() * Pricing.LOCAL_STEP_BYTES)
                + group.pricing().fan(1, riders, bytes / team.size(), false);
    }
}
