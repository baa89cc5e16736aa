package io.rankwire.internal.collective;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;

/**
 * Reduces one operand from each member in the canonical order, a binary tree over the ranks whose left side is always
 * a power of two. It works in blocks, so that partial results stay in the first-level cache.
 */
@SuppressWarnings("NullAway.Init") // run() sets the call.
final class Fold {
    private static final int BLOCK_BYTES = 4096;

    /** The address of each other member's operand. The caller fills it in before each run. */
    final long[] operands;

    private final int self;
    private final BufferPool pool;
    private final int depth;
    private final RawRegion left = new RawRegion();
    private final RawRegion right = new RawRegion();
    private final RawRegion partial = new RawRegion();

    private Invocation call;
    private long partials;
    private long ownOffset;
    private long done;
    private long length;

    Fold(int self, int size, BufferPool pool) {
        this.self = self;
        this.pool = pool;
        this.operands = new long[size];
        this.depth = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    }

    static boolean serves(Invocation call) {
        return call.call.unitBytes <= BLOCK_BYTES;
    }

    /** Rounds down to whole units, and to cache lines where that does both. */
    static long wholeUnits(long bytes, int unitBytes) {
        return bytes >= 64 && 64 % unitBytes == 0 ? bytes & -64 : bytes - bytes % unitBytes;
    }

    /** This member's operand is in the call's input, and the result goes to its output, which may be the same. */
    void run(Invocation invocation, long inputOffset, long outputOffset, long bytes) {
        if (bytes == 0) return;
        if (!invocation.equals(call)) call = invocation;
        ownOffset = inputOffset;
        boolean pair = operands.length == 2;
        long block = pair || bytes <= BLOCK_BYTES ? bytes : wholeUnits(BLOCK_BYTES, invocation.call.unitBytes);
        long partialBytes = pair ? 0 : (long) depth * BLOCK_BYTES;
        partials = pool.take(partialBytes);
        try {
            for (done = 0; done < bytes; done += block) {
                length = Math.min(block, bytes - done);
                reduce(0, operands.length, 0, invocation.output, outputOffset + done);
            }
        } finally {
            pool.give(partials, partialBytes);
        }
    }

    /** Reduces two or more members' operands into {@code target}, and may use the partial results from {@code level} on. */
    private void reduce(int from, int to, int level, Region target, long targetOffset) {
        int middle = from + Integer.highestOneBit(to - from - 1);
        long leftPartial = (long) level * BLOCK_BYTES;
        long rightPartial = leftPartial + BLOCK_BYTES;
        boolean leftIsLeaf = middle - from == 1;
        boolean rightIsLeaf = to - middle == 1;
        partial.at(partials);
        if (!leftIsLeaf) reduce(from, middle, level, partial, leftPartial);
        if (!rightIsLeaf) reduce(middle, to, level + 1, partial, rightPartial);
        call.combine(
                target,
                targetOffset,
                leftIsLeaf ? regionOf(from, left) : partial,
                leftIsLeaf ? offsetOf(from) : leftPartial,
                rightIsLeaf ? regionOf(middle, right) : partial,
                rightIsLeaf ? offsetOf(middle) : rightPartial,
                length);
    }

    private Region regionOf(int member, RawRegion view) {
        return member == self ? call.input : view.at(operands[member]);
    }

    private long offsetOf(int member) {
        return member == self ? ownOffset + done : done;
    }
}
