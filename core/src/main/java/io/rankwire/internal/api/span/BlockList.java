package io.rankwire.internal.api.span;

import io.rankwire.Blocks;
import io.rankwire.internal.collective.plan.schedule.Partition;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** The API's view of a partition, counted in elements. */
public final class BlockList implements Blocks {
    private static final int MAX_BLOCKS = 1 << 24;

    private final Partition partition;
    private final long extent;
    private final boolean disjoint;
    private final long countsHash;

    private BlockList(long[] offsets, long[] counts, boolean knownDisjoint) {
        if (counts.length == 0) throw new IllegalArgumentException("Blocks need a count for at least one rank");
        long end = 0;
        long hash = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            if (counts[rank] < 0 || offsets[rank] < 0 || offsets[rank] + counts[rank] < 0) {
                throw new IllegalArgumentException("the block of rank " + rank + " has offset " + offsets[rank]
                        + " and count " + counts[rank] + "; both must be from 0, and their sum must fit a long");
            }
            if (counts[rank] > 0) end = Math.max(end, offsets[rank] + counts[rank]);
            hash = (hash + counts[rank] + 1) * 0x9E3779B97F4A7C15L;
        }
        partition = new Partition(counts, offsets);
        extent = end;
        disjoint = knownDisjoint || areDisjoint(offsets, counts);
        countsHash = hash >>> 31;
    }

    public static Blocks packed(long[] counts) {
        long[] offsets = new long[counts.length];
        for (int rank = 1; rank < counts.length; rank++) offsets[rank] = offsets[rank - 1] + counts[rank - 1];
        return new BlockList(offsets, counts.clone(), true);
    }

    public static Blocks even(long total, int ranks) {
        if (total < 0 || ranks < 1 || ranks > MAX_BLOCKS) {
            throw new IllegalArgumentException("cannot divide " + total + " elements among " + ranks + " ranks");
        }
        long[] counts = new long[ranks];
        for (int rank = 0; rank < ranks; rank++) counts[rank] = total / ranks + (rank < total % ranks ? 1 : 0);
        return packed(counts);
    }

    public static Blocks at(long[] offsets, long[] counts) {
        if (offsets.length != counts.length) {
            throw new IllegalArgumentException(
                    "Blocks have " + offsets.length + " offsets but " + counts.length + " counts");
        }
        return new BlockList(offsets.clone(), counts.clone(), false);
    }

    @Override
    public int size() {
        return partition.size();
    }

    @Override
    public long count(int rank) {
        return partition.count(checked(rank));
    }

    @Override
    public long offset(int rank) {
        return partition.offset(checked(rank));
    }

    @Override
    public long extent() {
        return extent;
    }

    public boolean isDisjoint() {
        return disjoint;
    }

    /** The same on ranks whose counts are, wherever their blocks lie. */
    public long countsHash() {
        return countsHash;
    }

    /** The partition in units of {@code width} elements. */
    public Partition inUnits(int width) {
        if (width == 1) return partition;
        long[] counts = new long[size()];
        long[] offsets = new long[size()];
        for (int rank = 0; rank < counts.length; rank++) {
            if (count(rank) % width != 0 || offset(rank) % width != 0) {
                throw new IllegalArgumentException("the block of rank " + rank
                        + " splits one of the operation's values of " + width + " elements");
            }
            counts[rank] = count(rank) / width;
            offsets[rank] = offset(rank) / width;
        }
        return new Partition(counts, offsets);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BlockList that && partition.equals(that.partition);
    }

    @Override
    public int hashCode() {
        return partition.hashCode();
    }

    @Override
    public String toString() {
        return "Blocks"
                + Arrays.toString(IntStream.range(0, size())
                        .mapToObj(rank -> count(rank) + " at " + offset(rank))
                        .toArray());
    }

    private int checked(int rank) {
        if (rank < 0 || rank >= size())
            throw new IllegalArgumentException("there is no block " + rank + " among " + size());
        return rank;
    }

    private static boolean areDisjoint(long[] offsets, long[] counts) {
        var ascending = IntStream.range(0, counts.length)
                .filter(rank -> counts[rank] > 0)
                .boxed()
                .sorted(Comparator.comparingLong(rank -> offsets[rank]))
                .toList();
        long end = 0;
        for (int rank : ascending) {
            if (offsets[rank] < end) return false;
            end = offsets[rank] + counts[rank];
        }
        return true;
    }
}
