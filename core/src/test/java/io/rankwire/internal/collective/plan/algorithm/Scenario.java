package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** One collective call as all its ranks make it, and what it must leave in their outputs. */
final class Scenario {
    enum Blocks {
        EVEN,
        /** With gaps and in an order of each rank's own on some ranks, and packed on the others. */
        UNEVEN
    }

    final Collective collective;
    final int size;
    final int root;
    private final long count;
    private final Call[] calls;
    private final long seed;
    private final boolean uneven;

    /** In place on no rank, on every rank or on every other, for {@code inPlaceEvery} 0, 1 and 2. */
    Scenario(
            Collective collective,
            int size,
            long count,
            int unitBytes,
            boolean commutative,
            Blocks blocks,
            int inPlaceEvery,
            long seed) {
        this.collective = collective;
        this.size = size;
        this.seed = seed;
        this.count = collective == Collective.BARRIER ? 0 : count;
        boolean hasRoot = is(Collective.BCAST, Collective.REDUCE, Collective.GATHER, Collective.SCATTER);
        this.root = hasRoot ? Math.floorMod(seed, size) : 0;
        this.uneven = blocks == Blocks.UNEVEN && hasBlocks(collective);
        this.calls = new Call[size];
        for (int rank = 0; rank < size; rank++) {
            int me = rank;
            boolean inPlace = collective == Collective.BCAST
                    || (inPlaceEvery > 0 && rank % inPlaceEvery == 0 && (!hasRoot || rank == root));
            boolean toAll = collective == Collective.ALL_TO_ALL;
            IntToLongFunction counts = peer -> toAll ? block(me + peer) : block(peer);
            Partition in = uneven && wholeInput(rank) ? partition(counts, seed + rank) : null;
            Partition out = uneven && wholeOutput(rank) ? partition(counts, seed + rank + (inPlace ? 0 : 1)) : null;
            long own = uneven && toAll ? 0 : block(rank);
            calls[rank] = new Call(collective, own, unitBytes, root, commutative, inPlace, uneven, in, out);
        }
    }

    static boolean hasBlocks(Collective collective) {
        return switch (collective) {
            case GATHER, SCATTER, ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL -> true;
            default -> false;
        };
    }

    Call call(int rank) {
        return calls[rank];
    }

    boolean is(Collective... any) {
        return Arrays.asList(any).contains(collective);
    }

    boolean wholeInput(int rank) {
        return is(Collective.REDUCE_SCATTER, Collective.ALL_TO_ALL)
                || (collective == Collective.SCATTER && rank == root);
    }

    boolean wholeOutput(int rank) {
        return is(Collective.ALL_GATHER, Collective.ALL_TO_ALL) || (collective == Collective.GATHER && rank == root);
    }

    boolean hasInput(int rank) {
        return collective != Collective.BCAST && (collective != Collective.SCATTER || rank == root);
    }

    boolean hasOutput(int rank) {
        return !is(Collective.REDUCE, Collective.GATHER) || rank == root;
    }

    long offset(Partition partition, int block) {
        return partition == null ? block * count : partition.offset(block);
    }

    long count(Partition partition, int block) {
        return partition == null ? count : partition.count(block);
    }

    /** The length of a buffer that holds all blocks. */
    int extent(Partition partition) {
        long end = 0;
        for (int block = 0; block < size; block++)
            end = Math.max(end, offset(partition, block) + count(partition, block));
        return (int) end;
    }

    /** The ranks that {@code rank} must have heard of before it may finish, even without data. */
    boolean mustHear(int rank, int of) {
        return switch (collective) {
            case BCAST, SCATTER -> of == root;
            case REDUCE, GATHER -> rank == root;
            case SCAN, EXCLUSIVE_SCAN -> of <= rank;
            default -> true;
        };
    }

    private long block(int key) {
        return uneven ? Math.floorMod(((key + seed) * 0x9e3779b97f4a7c15L) >> 20, 2 * count + 1) : count;
    }

    private Partition partition(IntToLongFunction countOf, long layoutSeed) {
        var random = new Random(layoutSeed * 7919);
        boolean packed = layoutSeed % 3 == 0;
        long[] counts = new long[size];
        long[] offsets = new long[size];
        int first = packed ? 0 : random.nextInt(size);
        long next = 0;
        for (int i = 0; i < size; i++) {
            int block = packed ? i : Math.floorMod(first - i, size);
            counts[block] = countOf.applyAsLong(block);
            offsets[block] = next + (packed ? 0 : random.nextInt(2));
            next = offsets[block] + counts[block];
        }
        return new Partition(counts, offsets);
    }

    @Override
    public String toString() {
        return size + " ranks, seed " + seed + ", " + calls[root];
    }
}
