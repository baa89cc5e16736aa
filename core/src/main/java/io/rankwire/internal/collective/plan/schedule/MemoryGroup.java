package io.rankwire.internal.collective.plan.schedule;

/** Ranks of one communicator that share a host, and carry out {@link GroupStep}s together. Immutable. */
public final class MemoryGroup {
    /**
     * The most members that read each other's flags. A host with more has a tree of groups. Only a step in which every
     * pair has data of its own, or a count to check, may have up to {@link #MAX_PAIRWISE_MEMBERS}: no tree saves it a read.
     */
    public static final int MAX_MEMBERS = 32;

    public static final int MAX_PAIRWISE_MEMBERS = 128;

    /** The most groups that one rank is in, for one communicator. */
    public static final int CHANNELS = 12;

    private final int channel;
    private final int[] ranks;

    /** Keeps the array, which nobody may change afterwards. */
    public MemoryGroup(int channel, int[] ranks) {
        this.channel = channel;
        this.ranks = ranks;
    }

    /** Where its members meet in their control blocks. No rank is in two groups of a communicator with the same one. */
    public int channel() {
        return channel;
    }

    public int size() {
        return ranks.length;
    }

    /** A member's rank in the communicator. */
    public int rank(int member) {
        return ranks[member];
    }
}
