package io.rankwire.internal.collective.plan.schedule;

import org.jspecify.annotations.Nullable;

/**
 * One member's part in a collective that a group carries out at once, in shared memory. It has the meaning of a {@link
 * Call} on the group, with members in the place of ranks, and combines them in the canonical order.
 *
 * @param pattern any collective but the scans
 * @param me this rank's index in the group
 * @param root an index in the group; 0 where there is none
 * @param input on the root of a bcast, the data
 * @param count the whole vector, or this member's own block
 * @param inputBlocks how the input is divided, if it holds all blocks on this member
 * @param outputBlocks likewise
 * @param longest the longest block of any member, or {@link #UNKNOWN} to all, who then begin by exchanging their counts
 * @param inPlace whether this member's own block is already where it should end up
 * @param spared whether this member of an allGather has all blocks already, and only hands out its own
 */
public record GroupStep(
        Collective pattern,
        MemoryGroup group,
        int me,
        int root,
        Place input,
        Place output,
        long count,
        @Nullable Partition inputBlocks,
        @Nullable Partition outputBlocks,
        long longest,
        boolean inPlace,
        boolean spared) {
    public static final long UNKNOWN = -1;

    /** The most that a member posts before the others may read it. */
    public static final int CHUNK_BYTES = 128 << 10;

    /** How many chunks a member posts ahead of those that it has consumed. */
    public static final int CHUNKS_AHEAD = 4;

    /** A chunk must hold a unit for each member. */
    public static final int MAX_UNIT_BYTES = CHUNK_BYTES / MemoryGroup.MAX_MEMBERS;

    /** Up to this many bytes from all members together, each reduces the whole vector and saves a synchronisation. */
    public static final int WHOLE_VECTOR_BYTES = 32 << 10;

    /** Whether a member has data for the others. */
    public boolean posts(int member) {
        return switch (pattern) {
            case BCAST, SCATTER -> member == root;
            case REDUCE, GATHER -> member != root;
            default -> true;
        };
    }

    /** Whether this member waits for another's data. */
    public boolean reads(int member) {
        boolean toRoot = pattern == Collective.REDUCE || pattern == Collective.GATHER;
        return member != me && !spared && posts(member) && (!toRoot || me == root);
    }

    public boolean combines() {
        return pattern == Collective.REDUCE || pattern == Collective.ALL_REDUCE || pattern == Collective.REDUCE_SCATTER;
    }

    /** The units of the input that are meant for a member. */
    public long unitsTo(int member) {
        if (inputBlocks != null) return inputBlocks.count(member);
        boolean toRoot = pattern == Collective.REDUCE || pattern == Collective.GATHER;
        return posts(me) && (!toRoot || member == root) ? count : 0;
    }

    /** The units that it expects of another member. */
    public long unitsFrom(int member) {
        if (!reads(member)) return 0;
        return outputBlocks != null ? outputBlocks.count(member) : count;
    }

    /** How far it writes into the output. */
    public long outputExtent() {
        if (outputBlocks == null) {
            boolean toRoot = pattern == Collective.REDUCE || pattern == Collective.GATHER;
            return (toRoot && me != root) || (pattern == Collective.BCAST && me == root) ? 0 : count;
        }
        long end = 0;
        for (int member = 0; member < group.size(); member++) {
            if (outputBlocks.count(member) > 0)
                end = Math.max(end, outputBlocks.offset(member) + outputBlocks.count(member));
        }
        return end;
    }
}
