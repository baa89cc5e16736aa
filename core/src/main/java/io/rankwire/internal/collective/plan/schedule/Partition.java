package io.rankwire.internal.collective.plan.schedule;

import java.util.Arrays;

/** A buffer divided into one block for each rank, in units. Blocks may be empty, leave gaps and lie in any order. */
public final class Partition {
    private final long[] counts;
    private final long[] offsets;
    private final int hash;

    /** Keeps the arrays, which nobody may change afterwards. */
    public Partition(long[] counts, long[] offsets) {
        this.counts = counts;
        this.offsets = offsets;
        this.hash = 31 * Arrays.hashCode(counts) + Arrays.hashCode(offsets);
    }

    public int size() {
        return counts.length;
    }

    public long count(int rank) {
        return counts[rank];
    }

    public long offset(int rank) {
        return offsets[rank];
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Partition that
                && Arrays.equals(counts, that.counts)
                && Arrays.equals(offsets, that.offsets);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
