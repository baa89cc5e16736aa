package io.rankwire.internal.collective.plan.algorithm;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A team divided into <em>groups</em> of neighbours, such as hosts or their NUMA nodes. Lane j is the team of every group's j-th member, and
 * there are as many lanes as the smallest group has members.
 *
 * <p>For a team in rank order the groups are aligned runs of one power-of-two length, each inside a host or switch. They
 * are subtrees of the canonical order, so reducing within groups and then along lanes keeps it.
 */
public final class Tiers {
    private final Team team;
    private final int level;

    /** Whether the groups are parts of hosts, so that the lanes have yet to be divided by host. */
    private final boolean cutsHosts;

    private final int[] starts;
    private final int lanes;
    private final int largest;
    private final int mostInALane;
    private final @Nullable Team[] groupTeams;
    private final @Nullable Team[] laneTeams;
    private final @Nullable Team[] leaderTeams;

    private Tiers(Team team, int level, int[] starts, boolean cutsHosts) {
        this.team = team;
        this.cutsHosts = cutsHosts;
        this.level = level;
        this.starts = starts;
        int fewest = team.size();
        int fullest = 0;
        for (int group = 0; group < groups(); group++) {
            fewest = Math.min(fewest, size(group));
            if (size(group) > size(fullest)) fullest = group;
        }
        this.lanes = fewest;
        this.largest = fullest;
        int carried = 0;
        for (int group = 0; group < groups(); group++) carried += Math.ceilDiv(size(group), fewest);
        this.mostInALane = carried;
        this.groupTeams = new Team[groups()];
        this.laneTeams = new Team[lanes];
        this.leaderTeams = new Team[lanes];
    }

    static @Nullable Tiers of(Team team) {
        int[] cuts = HostCuts.of(team);
        if (cuts != null) return new Tiers(team, 0, cuts, true);
        for (int level = team.firstLevel; level < team.placement.levels(); level++) {
            int[] starts = runs(team, level);
            if (starts.length == 2) return null;
            if (team.inRankOrder()) starts = runsOf(alignment(starts), team.size());
            if (starts.length <= team.size()) return new Tiers(team, level, starts, false);
        }
        return null;
    }

    /** Where each run of members in one group of the level starts, and then the team's size. */
    static int[] runs(Team team, int level) {
        int[] starts = new int[team.size() + 1];
        int runs = 1;
        for (int i = 1; i < team.size(); i++) {
            int group = team.placement.group(level, team.rank(i));
            if (group != team.placement.group(level, team.rank(i - 1))) starts[runs++] = i;
        }
        starts[runs] = team.size();
        return Arrays.copyOf(starts, runs + 1);
    }

    /** The largest power of two that divides the start of every run. */
    static int alignment(int[] starts) {
        int bits = 1 << 30;
        for (int run = 0; run < starts.length - 1; run++) bits |= starts[run];
        return Integer.lowestOneBit(bits);
    }

    static int[] runsOf(int length, int size) {
        int[] aligned = new int[Math.ceilDiv(size, length) + 1];
        for (int run = 0; run < aligned.length; run++) aligned[run] = Math.min(size, run * length);
        return aligned;
    }

    public int groups() {
        return starts.length - 1;
    }

    public int lanes() {
        return lanes;
    }

    /** The blocks in the first lane, if member j of each group puts its own in lane j mod lanes. */
    public int mostInALane() {
        return mostInALane;
    }

    public int start(int group) {
        return starts[group];
    }

    public int size(int group) {
        return starts[group + 1] - starts[group];
    }

    public int groupOf(int member) {
        int found = Arrays.binarySearch(starts, member);
        return found >= 0 ? found : -found - 2;
    }

    public Team largestGroup() {
        return group(largest);
    }

    public Team group(int group) {
        Team found = groupTeams[group];
        if (found == null) {
            int[] ranks = new int[size(group)];
            for (int i = 0; i < ranks.length; i++) ranks[i] = team.rank(starts[group] + i);
            double[] company = team.company.clone();
            company[0] *= Math.max(1, (double) team.pricing().mostOnAHost() / size(largest));
            found = new Team(
                    team.placement, ranks, team.inRankOrder(), team.placement.levels(), company, channelAfter(1));
            groupTeams[group] = found;
        }
        return found;
    }

    /** A lane, priced as working while all the others do. All lanes have the same tiers in turn. */
    public Team lane(int lane) {
        Team found = laneTeams[lane];
        if (found == null) {
            found = across(lane, lanes);
            laneTeams[lane] = found;
        }
        return found;
    }

    /** The first lane, working alone. */
    public Team leaders() {
        return leadersIn(0);
    }

    /**
     * One member of each group, the root among them. Within hosts that is the root's own lane if it has one, since only a
     * lane can take group steps. Otherwise the root stands in for the first member of its group.
     */
    public Team leaders(int root) {
        int group = groupOf(root);
        int local = root - starts[group];
        return cutsHosts && local < lanes ? leadersIn(local) : leaders().with(group, team.rank(root));
    }

    /** The index within a group of its member in {@link #leaders(int)}. */
    public int leaderOf(int group, int root) {
        int local = root - starts[groupOf(root)];
        return group == groupOf(root) || (cutsHosts && local < lanes) ? local : 0;
    }

    public boolean cutsHosts() {
        return cutsHosts;
    }

    private Team leadersIn(int lane) {
        Team found = leaderTeams[lane];
        if (found == null) {
            found = across(lane, 1);
            leaderTeams[lane] = found;
        }
        return found;
    }

    private int channelAfter(int distance) {
        return team.channel == Team.NO_CHANNEL ? Team.NO_CHANNEL : team.channel + distance;
    }

    private Team across(int lane, int busyLanes) {
        int[] ranks = new int[groups()];
        for (int group = 0; group < ranks.length; group++) ranks[group] = team.rank(starts[group] + lane);
        double[] company = team.company.clone();
        for (int above = level; above < company.length; above++) company[above] *= busyLanes;
        if (level > 0) company[0] *= Math.min(busyLanes, team.pricing().mostOnAHost());
        return cutsHosts
                ? new Team(team.placement, ranks, team.inRankOrder(), 0, company, channelAfter(2))
                : new Team(team.placement, ranks, team.inRankOrder(), level + 1, company, Team.NO_CHANNEL);
    }
}
