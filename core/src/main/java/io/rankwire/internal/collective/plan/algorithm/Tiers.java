package io.rankwire.internal.collective.plan.algorithm;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A team divided into <em>groups</em> of neighbours, such as hosts. Lane j is the team of every group's j-th member, and
 * there are as many lanes as the smallest group has members.
 *
 * <p>For a team in rank order the groups are aligned runs of one power-of-two length, each inside a host or switch. They
 * are subtrees of the canonical order, so reducing within groups and then along lanes keeps it.
 */
public final class Tiers {
    private final Team team;
    private final int level;
    private final int[] starts;
    private final int lanes;
    private final int largest;
    private final int mostInALane;
    private final @Nullable Team[] groupTeams;
    private final @Nullable Team[] laneTeams;
    private @Nullable Team leaders;

    private Tiers(Team team, int level, int[] starts) {
        this.team = team;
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
    }

    static @Nullable Tiers of(Team team) {
        for (int level = team.firstLevel; level < team.placement.levels(); level++) {
            int[] starts = runs(team, level);
            if (starts.length == 2) return null;
            if (team.inRankOrder()) starts = alignedRuns(starts);
            if (starts.length <= team.size()) return new Tiers(team, level, starts);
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

    private static int[] alignedRuns(int[] starts) {
        int size = starts[starts.length - 1];
        int length = alignment(starts);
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
            found = new Team(team.placement, ranks, team.inRankOrder(), team.placement.levels(), company);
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
        if (leaders == null) leaders = across(0, 1);
        return leaders;
    }

    private Team across(int lane, int busyLanes) {
        int[] ranks = new int[groups()];
        for (int group = 0; group < ranks.length; group++) ranks[group] = team.rank(starts[group] + lane);
        double[] company = team.company.clone();
        for (int above = level; above < company.length; above++) company[above] *= busyLanes;
        if (level > 0) company[0] *= Math.min(busyLanes, team.pricing().mostOnAHost());
        return new Team(team.placement, ranks, team.inRankOrder(), level + 1, company);
    }
}
