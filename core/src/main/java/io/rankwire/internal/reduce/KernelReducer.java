package io.rankwire.internal.reduce;

import static io.rankwire.internal.reduce.Workbench.BLOCK_BYTES;
import static io.rankwire.internal.reduce.Workbench.OPAQUE;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Region;

/**
 * A built-in operator: brings the operands into a shape that one of its kernel's loops takes, with the fewest copies.
 * It swaps operands freely, since every built-in operator gives the same bits either way, NaN payloads aside.
 */
final class KernelReducer implements Reducer {
    /** Up to here a scalar loop beats setting up the copies. */
    private static final int FEW_ELEMENTS = 24;

    private final Kernel kernel;
    private final Workbench bench;
    private final int shift;

    KernelReducer(Kernel kernel, Workbench bench) {
        this.kernel = kernel;
        this.bench = bench;
        this.shift = bench.carrier.shift;
    }

    @Override
    public void combine(
            Region out, long outOffset, Region left, long leftOffset, Region right, long rightOffset, long bytes) {
        if (bytes <= (long) FEW_ELEMENTS << shift || (bytes <= Integer.MAX_VALUE && kernel.isQuickAnywhere())) {
            Object outArray = bench.array(out, outOffset);
            Object leftArray = bench.array(left, leftOffset);
            Object rightArray = bench.array(right, rightOffset);
            long outAt = bench.position(out, outOffset, outArray);
            long leftAt = bench.position(left, leftOffset, leftArray);
            long rightAt = bench.position(right, rightOffset, rightArray);
            if ((outAt | leftAt | rightAt) != OPAQUE) {
                kernel.anywhere(outArray, outAt, leftArray, leftAt, rightArray, rightAt, (int) bytes >> shift);
                return;
            }
        }
        boolean swap = bench.array(left, leftOffset) == null && bench.array(right, rightOffset) != null;
        for (long done = 0; done < bytes; done += BLOCK_BYTES) {
            int length = (int) Math.min(BLOCK_BYTES, bytes - done);
            if (swap) block(out, outOffset + done, right, rightOffset + done, left, leftOffset + done, length);
            else block(out, outOffset + done, left, leftOffset + done, right, rightOffset + done, length);
        }
    }

    @Override
    public void combineAll(ArrayRegion block, int operands, int bytes) {
        int count = bytes >> shift;
        if (count > FEW_ELEMENTS) {
            Reducer.super.combineAll(block, operands, bytes);
            return;
        }
        Object array = block.array();
        for (int gap = count; gap < operands * count; gap *= 2) {
            for (int left = 0; left + gap < operands * count; left += 2 * gap)
                kernel.anywhere(array, left, array, left, array, left + gap, count);
        }
    }

    /** If only one operand is an array, it is {@code a}. */
    private void block(Region out, long outOffset, Region a, long aOffset, Region b, long bOffset, int bytes) {
        Object outArray = bench.array(out, outOffset);
        Object aArray = bench.array(a, aOffset);
        Object bArray = bench.array(b, bOffset);
        int at = (int) (outOffset >>> shift);
        int count = bytes >> shift;
        boolean aLinesUp = outArray != null && aArray != null && aOffset == outOffset;
        if (outArray != null && aArray != null && bArray != null && aLinesUp && bOffset == outOffset) {
            kernel.aligned(outArray, aArray, bArray, at, at + count);
        } else if (outArray != null && aArray != null && aLinesUp && !aArray.equals(outArray)) {
            bench.copy(b, bOffset, out, outOffset, bytes);
            kernel.aligned(outArray, aArray, outArray, at, at + count);
        } else {
            ArrayRegion first = bench.first();
            Object left = aArray != null && aOffset == 0 ? aArray : staged(a, aOffset, first, bytes);
            Object right = bArray != null && bOffset == 0 ? bArray : staged(b, bOffset, bench.second(), bytes);
            if (outArray != null && outOffset == 0) {
                kernel.aligned(outArray, left, right, 0, count);
            } else {
                kernel.aligned(first.array(), left, right, 0, count);
                bench.copy(first, 0, out, outOffset, bytes);
            }
        }
    }

    private Object staged(Region operand, long offset, ArrayRegion block, int bytes) {
        bench.copy(operand, offset, block, 0, bytes);
        return block.array();
    }
}
