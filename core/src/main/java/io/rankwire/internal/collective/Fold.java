package io.rankwire.internal.collective;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.reduce.Reducers;

/**
 * Reduces one operand from each member in the canonical order, a binary tree over the ranks whose left side is always
 * a power of two. It works in blocks, so that partial results stay in the first-level cache.
 */
@SuppressWarnings("NullAway.Init") // run() sets the call.
final class Fold {
    private static final int BLOCK_BYTES = Reducers.PARTIAL_BYTES;

    /** The address of each other member's operand. The caller fills it in before each run. */
    final long[] operands;

    private final int self;
    private final Reducers reducers;
    private final RawRegion left = new RawRegion();
    private final RawRegion right = new RawRegion();

    private Invocation call;
    private long ownOffset;
    private long done;
    private long length;

    Fold(int self, int size, Reducers reducers) {
        this.self = self;
        this.reducers = reducers;
        this.operands = new long[size];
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
        if (!invocation.equals(call)) call = invocation;
        ownOffset = inputOffset;
        boolean whole = operands.length == 2 || bytes <= BLOCK_BYTES;
        long block = whole ? bytes : wholeUnits(BLOCK_BYTES, invocation.call.unitBytes);
        for (done = 0; done < bytes; done += block) {
            length = Math.min(block, bytes - done);
            reduce(0, operands.length, 0, invocation.output, outputOffset + done);
        }
    }

    /** Reduces two or more members' operands into {@code target}, and may use the partial results from {@code level} on. */
    private void reduce(int from, int to, int level, Region target, long targetOffset) {
        int middle = from + Integer.highestOneBit(to - from - 1);
        Region leftPartial = middle - from == 1 ? null : partialOf(from, middle, level);
        Region rightPartial = to - middle == 1 ? null : partialOf(middle, to, level + 1);
        call.combine(
                target,
                targetOffset,
                leftPartial == null ? regionOf(from, left) : leftPartial,
                leftPartial == null ? offsetOf(from) : 0,
                rightPartial == null ? regionOf(middle, right) : rightPartial,
                rightPartial == null ? offsetOf(middle) : 0,
                length);
    }

    private Region partialOf(int from, int to, int level) {
        Region partial = reducers.partial(call.type, level);
        reduce(from, to, level, partial, 0);
        return partial;
    }

    private Region regionOf(int member, RawRegion view) {
        return member == self ? call.input : view.at(operands[member]);
    }

    private long offsetOf(int member) {
        return member == self ? ownOffset + done : done;
    }
}
