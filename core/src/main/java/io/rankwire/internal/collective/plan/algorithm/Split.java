package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Partition;
import org.jspecify.annotations.Nullable;

/** A vector divided into a block for each member of a team, or into segments. */
public final class Split {
    private final long quotient;
    private final long remainder;
    private final int parts;

    /** Running totals of the counts, one more than there are blocks; null when the blocks are as even as can be. */
    private final long @Nullable [] totals;

    /** Null when each block starts where the one before it ends, and the first at zero. */
    private final long @Nullable [] offsets;

    private Split(long total, int parts, long @Nullable [] totals, long @Nullable [] offsets) {
        this.quotient = total / parts;
        this.remainder = total % parts;
        this.parts = parts;
        this.totals = totals;
        this.offsets = offsets;
    }

    /** The larger blocks come first, and any after the first {@code parts} are empty. */
    public static Split even(long total, int parts) {
        return new Split(total, parts, null, null);
    }

    /** Packed blocks from their running totals, which start with zero. */
    public static Split ofTotals(long[] totals) {
        return new Split(0, totals.length - 1, totals, null);
    }

    /** A call's blocks in the team's order: those of {@code partition}, or without one {@code count} for each rank. */
    public static Split of(Team team, @Nullable Partition partition, long count) {
        int size = team.size();
        if (partition == null && team.isIdentity()) return even(count * size, size);
        long[] totals = new long[size + 1];
        long[] offsets = new long[size];
        boolean packed = true;
        for (int i = 0; i < size; i++) {
            int rank = team.rank(i);
            offsets[i] = partition == null ? rank * count : partition.offset(rank);
            totals[i + 1] = totals[i] + (partition == null ? count : partition.count(rank));
            packed &= offsets[i] == totals[i] || totals[i + 1] == totals[i];
        }
        return new Split(0, size, totals, packed ? null : offsets);
    }

    public long count(int block) {
        return count(block, block + 1);
    }

    /** Of the blocks from {@code from} up to {@code to}, exclusive. */
    public long count(int from, int to) {
        return before(to) - before(from);
    }

    public long offset(int block) {
        return offsets == null ? before(block) : offsets[block];
    }

    public long total() {
        return before(parts);
    }

    public long largest() {
        if (totals == null) return count(0);
        long largest = 0;
        for (int block = 0; block < parts; block++) largest = Math.max(largest, count(block));
        return largest;
    }

    /** Whether a run of blocks is one run of memory. */
    public boolean isPacked() {
        return offsets == null;
    }

    /** One of {@code slices} even slices of each of the first {@code blocks}, where it lies in the vector. */
    public Split slices(int blocks, int slice, int slices) {
        long[] sums = new long[blocks + 1];
        long[] starts = new long[blocks];
        for (int block = 0; block < blocks; block++) {
            Split cut = even(count(block), slices);
            starts[block] = offset(block) + cut.offset(slice);
            sums[block + 1] = sums[block] + cut.count(slice);
        }
        return new Split(0, blocks, sums, starts);
    }

    /** The same counts without gaps, in order. */
    public Split packed() {
        return offsets == null ? this : new Split(0, parts, totals, null);
    }

    private long before(int block) {
        int whole = Math.min(block, parts);
        return totals != null ? totals[whole] : whole * quotient + Math.min(whole, remainder);
    }
}
