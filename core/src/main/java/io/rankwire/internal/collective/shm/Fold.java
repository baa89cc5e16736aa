package io.rankwire.internal.collective.shm;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Reducer;
import io.rankwire.internal.reduce.Reducers;
import java.util.Objects;

/**
 * Reduces one operand from each member in the canonical order, a binary tree over the ranks whose left side is always
 * a power of two. It works in blocks, so that partial results stay in the first-level cache.
 */
final class Fold {
    private static final int BLOCK_BYTES = Reducers.PARTIAL_BYTES;
    private static final int PARTIAL = -1;

    /** Each member's operand, and where it starts. The caller sets the others' before each run. */
    private final Region[] regions;

    private final long[] offsets;
    private final RawRegion[] chunks;

    private final int self;
    private final Reducers reducers;

    /** A member, or the partial result of that level. */
    private final int[] stack = new int[Integer.SIZE];

    private final Operands data;

    private long done;
    private long length;

    Fold(int self, int size, Operands data, Reducers reducers) {
        this.data = data;
        this.self = self;
        this.reducers = reducers;
        this.regions = new Region[size];
        this.offsets = new long[size];
        this.chunks = new RawRegion[size];
        for (int member = 0; member < size; member++) chunks[member] = new RawRegion();
    }

    /** A member's operand is in a chunk. */
    void set(int member, long address) {
        set(member, chunks[member].at(address), 0);
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs more than comparing it.
    void set(int member, Region region, long offset) {
        if (regions[member] != region) regions[member] = region;
        offsets[member] = offset;
    }

    /** Lets go of the users' memory. */
    void forgetMemory() {
        for (int member = 0; member < regions.length; member++) set(member, 0);
    }

    /** Rounds down to whole units, and to cache lines where that does both. */
    static long wholeUnits(long bytes, int unitBytes) {
        return bytes >= 64 && 64 % unitBytes == 0 ? bytes & -64 : bytes - bytes % unitBytes;
    }

    /** This member's operand is in the step's input, and the result goes to its output, which may be the same. */
    void run(long inputOffset, long outputOffset, long bytes) {
        set(self, data.input, inputOffset);
        run(data.output, outputOffset, bytes);
        set(self, 0);
    }

    /** All operands have been set. The output may be the very same memory as one of them. */
    void run(Region output, long outputOffset, long bytes) {
        Mean mean = data.mean;
        if (mean != null) {
            average(mean, output, outputOffset, bytes);
            return;
        }
        boolean whole = regions.length == 2 || bytes <= BLOCK_BYTES;
        long block = whole ? bytes : wholeUnits(BLOCK_BYTES, data.unitBytes);
        for (done = 0; done < bytes; done += block) {
            length = Math.min(block, bytes - done);
            reduceBlock(output, outputOffset + done);
        }
    }

    /** All operands are at hand, so it can try the plain way, and go over a block again if a sum was not finite. */
    private void average(Mean mean, Region output, long outputOffset, long bytes) {
        int elementBytes = data.unitBytes;
        for (done = 0; done < bytes; done += BLOCK_BYTES) {
            length = Math.min(BLOCK_BYTES, bytes - done);
            int count = (int) length / elementBytes;
            if (mean.hasPlainWay()) {
                ArrayRegion sums = reducers.partial(data.type, 0);
                reduceBlock(sums, 0);
                if (mean.divideIfFinite(sums, output, outputOffset + done, count, regions.length)) continue;
            }
            int most = BLOCK_BYTES / mean.wideBytes();
            for (int first = 0; first < count; first += most)
                averageWide(
                        mean, done + (long) first * elementBytes, output, outputOffset, Math.min(most, count - first));
        }
    }

    /** In the order of {@link #reduceBlock}, with the wide forms on the stack of partial results. */
    private void averageWide(Mean mean, long at, Region output, long outputOffset, int count) {
        ElementType type = mean.wideType();
        int depth = 0;
        for (int member = 0; member < regions.length; member++) {
            Region top = reducers.partial(type, depth++);
            mean.widen(regions[member], offsets[member] + at, top, 0, count);
            for (int merges = mergesAfter(member, depth); merges > 0; merges--) {
                depth--;
                Region sums = reducers.partial(type, depth - 1);
                mean.wideSum()
                        .combine(sums, 0, sums, 0, reducers.partial(type, depth), 0, (long) count * mean.wideBytes());
            }
        }
        mean.narrow(reducers.partial(type, 0), 0, output, outputOffset + at, count, regions.length);
    }

    private void reduceBlock(Region target, long targetOffset) {
        Reducer reducer = Objects.requireNonNull(data.reducer);
        int last = regions.length - 1;
        int depth = 0;
        for (int member = 0; member <= last; member++) {
            stack[depth++] = member;
            for (int merges = mergesAfter(member, depth); merges > 0; merges--) {
                depth--;
                boolean result = member == last && depth == 1;
                reducer.combine(
                        result ? target : reducers.partial(data.type, depth - 1),
                        result ? targetOffset : 0,
                        regionAt(depth - 1),
                        offsetAt(depth - 1),
                        regionAt(depth),
                        offsetAt(depth),
                        length);
                stack[depth - 1] = PARTIAL;
            }
        }
    }

    /** Counts in binary: each member goes on the stack, and each carry combines the two entries on top. */
    private int mergesAfter(int member, int depth) {
        return member == regions.length - 1 ? depth - 1 : Integer.numberOfTrailingZeros(~member);
    }

    private Region regionAt(int level) {
        int member = stack[level];
        return member == PARTIAL ? reducers.partial(data.type, level) : regions[member];
    }

    private long offsetAt(int level) {
        return stack[level] == PARTIAL ? 0 : offsets[stack[level]] + done;
    }
}
