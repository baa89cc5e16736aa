package io.rankwire.internal.transport;

import org.jspecify.annotations.Nullable;

/**
 * Memory that a transport lends to group steps: a zeroed, page-aligned segment for each rank of a host, which all of them
 * can read and write. Ranks are those of the job.
 */
public interface CommonMemory {
    /** A host with more ranks takes no group steps, and its segments have only their headers. */
    int MAX_RANKS = 512;

    int HEADER_BYTES = 4096;
    int CONTROL_BLOCK_BYTES = 228 << 10;

    /** How many of a rank's communicators can take group steps at one time. */
    int CONTROL_BLOCKS = 30;

    /** The size of each segment on a host with this many ranks. Untouched pages cost nothing. */
    static long segmentBytes(int ranks, int controlBlocks, Staging staging) {
        return HEADER_BYTES + (long) controlBlocks * CONTROL_BLOCK_BYTES + ringBytes(ranks, staging);
    }

    /**
     * How many control blocks each rank gets. Memory that must be {@code reserved} whole, as in a container's /dev/shm, has
     * as many as keep 16 ranks within 48 MiB.
     */
    static int controlBlocks(int ranks, boolean reserved) {
        if (ranks > MAX_RANKS) return 0;
        return !reserved || ranks <= 2 ? CONTROL_BLOCKS : ranks <= 4 ? 16 : ranks <= 8 ? 7 : 5;
    }

    /** The room for long chunks that a rank's communicators share. */
    static int ringBytes(int ranks, Staging staging) {
        return ranks <= 8 ? staging.lapBytes(ranks) : ranks <= MAX_RANKS ? 512 << 10 : 0;
    }

    /** The number of ranks with a segment. */
    int ranks();

    /** The number of a rank among those with a segment, or -1 if it has none. */
    int indexOf(int rank);

    long segment(int index);

    /** How many each segment has. */
    int controlBlocks();

    Staging staging();

    /** What a rank shows to the others, if it is in this JVM and shares its heap with them. */
    @Nullable
    Sibling sibling(int index);

    /** Whether the transport tries to have the kernel copy long messages straight between processes. */
    default boolean copiesOnce() {
        return false;
    }

    /** Wakes a rank if it is asleep. */
    void wake(int index);
}
