package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.topology.Placement;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that run an algorithm together, in the order in which it sees them. A team is the same for all its members and
 * keeps what it has worked out, so that a schedule costs no more to write than its own length. Single-threaded.
 */
public final class Team {
    /** For a team that takes no group steps, and whose parts take none. */
    static final int NO_CHANNEL = -1;

    /**
     * Each of a communicator's two orders has this many channels. The whole team has the first, a team's groups have the
     * one after its own, and its lanes the next: so a rank is never in two teams with one channel.
     */
    static final int CHANNELS_OF_AN_ORDER = MemoryGroup.CHANNELS / 2;

    final int channel;
    final Placement placement;

    /** The lowest level of the placement by which this team may still be divided. */
    final int firstLevel;

    /** For each level, how many teams like this one work in a group at the same time. */
    final double[] company;

    private final int[] ranks;
    private final boolean inRankOrder;
    private final boolean identity;
    private int standInIndex = -1;
    private int standIn;
    private int @Nullable [] indexOfRank;
    private @Nullable Pricing pricing;
    private @Nullable Tiers tiers;
    private @Nullable Team unordered;
    private @Nullable MemoryGroup memoryGroup;
    private boolean divided;

    Team(Placement placement, int[] ranks, boolean inRankOrder, int firstLevel, double[] company, int channel) {
        this.channel = channel;
        this.placement = placement;
        this.ranks = ranks;
        this.inRankOrder = inRankOrder;
        this.firstLevel = firstLevel;
        this.company = company;
        boolean ascending = ranks.length == placement.size();
        for (int i = 0; ascending && i < ranks.length; i++) ascending = ranks[i] == i;
        this.identity = ascending;
    }

    private Team(Team original, int index, int rank) {
        this.placement = original.placement;
        this.ranks = original.ranks;
        this.inRankOrder = original.inRankOrder;
        this.firstLevel = original.firstLevel;
        this.company = original.company;
        this.identity = false;
        this.channel = NO_CHANNEL;
        this.pricing = original.pricing();
        this.divided = true;
        this.standInIndex = index;
        this.standIn = rank;
    }

    /** A whole communicator with neighbours in the topology next to each other. {@code sharedMemory} says whether the ranks of each host have it. */
    public static Team byNearness(Placement placement, boolean sharedMemory) {
        return whole(placement, placement.nearnessOrder(), false, sharedMemory ? 0 : NO_CHANNEL);
    }

    public Placement placement() {
        return placement;
    }

    /** A whole communicator in rank order, which is divided only where the canonical order allows. */
    public static Team byRank(Placement placement, boolean sharedMemory) {
        int[] ranks = new int[placement.size()];
        for (int rank = 0; rank < ranks.length; rank++) ranks[rank] = rank;
        return whole(placement, ranks, true, sharedMemory ? CHANNELS_OF_AN_ORDER : NO_CHANNEL);
    }

    private static Team whole(Placement placement, int[] ranks, boolean inRankOrder, int channel) {
        double[] alone = new double[placement.levels()];
        Arrays.fill(alone, 1);
        return new Team(placement, ranks, inRankOrder, 0, alone, channel);
    }

    public int size() {
        return ranks.length;
    }

    public int rank(int index) {
        return index == standInIndex ? standIn : ranks[index];
    }

    /** For a team that is a whole communicator. */
    public int indexOf(int rank) {
        if (identity) return rank;
        if (indexOfRank == null) {
            indexOfRank = new int[ranks.length];
            for (int i = 0; i < ranks.length; i++) indexOfRank[ranks[i]] = i;
        }
        return indexOfRank[rank];
    }

    /** Whether reductions on this team must keep the order of its members. */
    public boolean inRankOrder() {
        return inRankOrder;
    }

    /** Whether every member's index is its rank. */
    public boolean isIdentity() {
        return identity;
    }

    /** Whether it has several members, all on one host and with shared memory. */
    public boolean sharesMemory() {
        if (channel == NO_CHANNEL || ranks.length < 2) return false;
        for (int rank : ranks) {
            if (placement.group(0, rank) != placement.group(0, ranks[0])) return false;
        }
        return true;
    }

    /** Whether it shares memory, and is small enough to do any collective in one group step. */
    public boolean isOneGroup() {
        return ranks.length <= MemoryGroup.MAX_MEMBERS && sharesMemory();
    }

    MemoryGroup memoryGroup() {
        if (memoryGroup == null) memoryGroup = new MemoryGroup(channel, ranks);
        return memoryGroup;
    }

    /** This team with one member replaced by a rank near it. */
    public Team with(int index, int rank) {
        return new Team(this, index, rank);
    }

    /** The same members, free to be divided wherever a host or switch ends. */
    public Team unordered() {
        if (unordered == null) unordered = new Team(placement, ranks, false, firstLevel, company, NO_CHANNEL);
        return unordered;
    }

    public Pricing pricing() {
        if (pricing == null) pricing = new Pricing(this);
        return pricing;
    }

    /** The team divided by cache, NUMA node, host or switch; null if there is no such division. */
    public @Nullable Tiers tiers() {
        if (!divided) tiers = Tiers.of(this);
        divided = true;
        return tiers;
    }

    /** For an algorithm that refuses teams without tiers. */
    public Tiers requireTiers() {
        Tiers found = tiers();
        if (found == null) throw new IllegalStateException("the team has no tiers");
        return found;
    }

    /** Why a hierarchical algorithm cannot serve this team; null if it can. */
    public @Nullable String whyFlat() {
        if (tiers() != null) return null;
        return inRankOrder
                ? "to keep rank order, it needs several hosts or switches that hold aligned runs of 2, 4, 8, ... ranks"
                : "it needs several hosts or switches, one of them with several ranks";
    }
}
