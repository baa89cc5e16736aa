package io.rankwire;

import io.rankwire.internal.api.span.BlockList;
import java.util.Arrays;

/** Divides a span into one block for each rank, for collectives whose ranks have different counts. Immutable. */
public sealed interface Blocks permits BlockList {
    /**
     * Makes blocks that follow each other.
     *
     * @param counts the elements of each rank
     * @return the blocks
     */
    static Blocks of(long... counts) {
        return BlockList.packed(counts);
    }

    /**
     * Makes blocks that follow each other.
     *
     * @param counts the elements of each rank
     * @return the blocks
     */
    static Blocks of(int... counts) {
        return BlockList.packed(Arrays.stream(counts).asLongStream().toArray());
    }

    /**
     * Makes blocks that differ by at most one element, the longer ones first.
     *
     * @param total the elements of all
     * @param ranks the number of blocks
     * @return the blocks
     */
    static Blocks even(long total, int ranks) {
        return BlockList.even(total, ranks);
    }

    /**
     * Makes blocks that lie anywhere. They may leave gaps, and may overlap in a span that is only read.
     *
     * @param offsets the first element of each rank
     * @param counts the elements of each rank
     * @return the blocks
     */
    static Blocks at(long[] offsets, long[] counts) {
        return BlockList.at(offsets, counts);
    }

    /** {@return the number of blocks} */
    int size();

    /**
     * Tells how long a block is.
     *
     * @param rank whose block
     * @return its number of elements
     */
    long count(int rank);

    /**
     * Tells where a block starts.
     *
     * @param rank whose block
     * @return the index of its first element
     */
    long offset(int rank);

    /** {@return the number of elements that a span needs to hold all blocks} */
    long extent();
}
