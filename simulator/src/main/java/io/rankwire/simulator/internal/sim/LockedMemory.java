package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.VerbsException;

/** What one process has pinned. As on mlx5, that is its queues as well as what it registers. Thread-safe. */
final class LockedMemory {
    static final long QUEUE_PAIR_BYTES = 32 << 10;
    private static final long PAGE_BYTES = 4096;

    private final long limitBytes;
    private long bytes;

    LockedMemory(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** The pages that a range touches. */
    static long pages(long address, long bytes) {
        return (Math.ceilDiv(address + bytes, PAGE_BYTES) - address / PAGE_BYTES) * PAGE_BYTES;
    }

    /** A queue's length is rounded up to a power of two. */
    static long queue(int entries, int entryBytes) {
        return pages(0, Long.highestOneBit(2L * entries - 1) * entryBytes);
    }

    /** Returns {@code more}. */
    synchronized long pin(String verb, long more) {
        if (more > limitBytes - bytes)
            throw new VerbsException(verb + ": Cannot allocate memory", VerbsException.ENOMEM);
        bytes += more;
        return more;
    }

    synchronized void unpin(long less) {
        bytes -= less;
    }

    synchronized long freeBytes() {
        return limitBytes - bytes;
    }
}
