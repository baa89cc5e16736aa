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
    private static final int PARTIAL = -1;

    /** The address of each other member's operand. The caller fills it in before each run. */
    final long[] operands;

    private final int self;
    private final Reducers reducers;
    private final RawRegion left = new RawRegion();
    private final RawRegion right = new RawRegion();

    /** A member, or the partial result of that level. */
    private final int[] stack = new int[Integer.SIZE];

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
            reduceBlock(outputOffset + done);
        }
    }

    /** Counts in binary: each member goes on the stack, and each carry combines the two entries on top. */
    private void reduceBlock(long outputOffset) {
        int last = operands.length - 1;
        int depth = 0;
        for (int member = 0; member <= last; member++) {
            stack[depth++] = member;
            for (int merges = member == last ? depth - 1 : Integer.numberOfTrailingZeros(~member);
                    merges > 0;
                    merges--) {
                depth--;
                boolean result = member == last && depth == 1;
                call.combine(
                        result ? call.output : reducers.partial(call.type, depth - 1),
                        result ? outputOffset : 0,
                        regionAt(depth - 1, left),
                        offsetAt(depth - 1),
                        regionAt(depth, right),
                        offsetAt(depth),
                        length);
                stack[depth - 1] = PARTIAL;
            }
        }
    }

    private Region regionAt(int level, RawRegion view) {
        int member = stack[level];
        if (member == PARTIAL) return reducers.partial(call.type, level);
        return member == self ? call.input : view.at(operands[member]);
    }

    private long offsetAt(int level) {
        return stack[level] == PARTIAL ? 0 : stack[level] == self ? ownOffset + done : done;
    }
}
