package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.topology.Placement;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Divides the hosts of a team into groups that are fit for group steps: by last-level cache, then by NUMA node, and where
 * the ranks are not bound to either, by number. Two such cuts leave at most {@link MemoryGroup#MAX_MEMBERS} of up to 512
 * ranks on a host, so the tree of groups has at most three levels.
 */
final class HostCuts {
    /** The length that a longer run is cut to. Two levels of 16 and 32 reach 512, with slices of at least 4 KiB. */
    private static final int CUT_MEMBERS = 16;

    private enum Domain {
        CACHE,
        NUMA_NODE,
        HOST
    }

    private HostCuts() {}

    /** Where each group starts, and then the team's size; null if the hosts need no cut, or allow none. */
    static int @Nullable [] of(Team team) {
        int depth = team.channel % Team.CHANNELS_OF_AN_ORDER;
        if (team.channel == Team.NO_CHANNEL || (depth != 0 && depth != 2)) return null;
        int[] hosts = runs(team, Domain.HOST);
        boolean large = longest(hosts) > MemoryGroup.MAX_MEMBERS;
        for (Domain domain : Domain.values()) {
            int[] runs = runs(team, domain);
            // Caches are worth a level only where the host needs a tree anyway.
            if (domain != Domain.NUMA_NODE && !large) continue;
            if (domain != Domain.HOST && (runs.length == hosts.length || shortest(runs) < 2)) continue;
            int[] starts = team.inRankOrder() ? cutAligned(runs) : cutEvenly(runs);
            int length = longest(starts);
            boolean lastCut = depth > 0;
            if (length > 1 && (!lastCut || mostOnAHost(starts, hosts) <= MemoryGroup.MAX_MEMBERS)) return starts;
        }
        return null;
    }

    private static int[] runs(Team team, Domain domain) {
        int[] starts = new int[team.size() + 1];
        int runs = 1;
        for (int i = 1; i < team.size(); i++) {
            if (!together(team.placement, team.rank(i - 1), team.rank(i), domain)) starts[runs++] = i;
        }
        starts[runs] = team.size();
        return Arrays.copyOf(starts, runs + 1);
    }

    private static boolean together(Placement placement, int one, int other, Domain domain) {
        if (placement.group(0, one) != placement.group(0, other)) return false;
        if (domain == Domain.HOST) return true;
        if (placement.seat(one).numaNode() != placement.seat(other).numaNode()) return false;
        return domain == Domain.NUMA_NODE
                || placement.seat(one).cache() == placement.seat(other).cache();
    }

    /** Into subtrees of the canonical order. */
    private static int[] cutAligned(int[] runs) {
        int alignment = Tiers.alignment(runs);
        return Tiers.runsOf(
                longest(runs) > MemoryGroup.MAX_MEMBERS ? Math.min(alignment, CUT_MEMBERS) : alignment,
                runs[runs.length - 1]);
    }

    /** Evenly, because the smallest group decides how many members of each carry a share. */
    private static int[] cutEvenly(int[] runs) {
        int size = runs[runs.length - 1];
        int most = longest(runs) > MemoryGroup.MAX_MEMBERS ? CUT_MEMBERS : MemoryGroup.MAX_MEMBERS;
        int[] starts = new int[size + 1];
        int groups = 0;
        for (int run = 0; run + 1 < runs.length; run++) {
            int length = runs[run + 1] - runs[run];
            int pieces = Math.ceilDiv(length, most);
            for (int piece = 0; piece < pieces; piece++) starts[groups++] = runs[run] + piece * length / pieces;
        }
        starts[groups] = size;
        return Arrays.copyOf(starts, groups + 1);
    }

    private static int mostOnAHost(int[] starts, int[] hosts) {
        int most = 0;
        for (int host = 1, group = 0; host < hosts.length; host++) {
            int first = group;
            while (starts[group] < hosts[host]) group++;
            most = Math.max(most, group - first);
        }
        return most;
    }

    private static int longest(int[] starts) {
        int longest = 0;
        for (int run = 1; run < starts.length; run++) longest = Math.max(longest, starts[run] - starts[run - 1]);
        return longest;
    }

    private static int shortest(int[] starts) {
        int shortest = Integer.MAX_VALUE;
        for (int run = 1; run < starts.length; run++) shortest = Math.min(shortest, starts[run] - starts[run - 1]);
        return shortest;
    }
}
