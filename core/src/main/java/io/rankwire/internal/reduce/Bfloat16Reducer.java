package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Runs a float kernel on bfloat16 values, with the same bits as the scalar kernel. C2 vectorises neither the widening of a
 * short nor a cast of bits, so values are read in pairs as ints, and become floats by a copy between arrays.
 */
final class Bfloat16Reducer implements Reducer {
    /** All six arrays fit a 32 KiB cache. */
    private static final int PAIRS = 1024;

    /** Below this, the copies cost more than they save. */
    private static final int MIN_BYTES = 256;

    private static final int UPPER = 0xffff0000;

    private final Reducer scalar;
    private final Kernel floats;
    private final Workbench ints;
    private @Nullable Blocks blocks;

    Bfloat16Reducer(Reducer scalar, Kernel floats, Workbench ints) {
        this.scalar = scalar;
        this.floats = floats;
        this.ints = ints;
    }

    @Override
    public void combine(
            Region out, long outOffset, Region left, long leftOffset, Region right, long rightOffset, long bytes) {
        long done = 0;
        while (bytes - done >= MIN_BYTES) {
            if (blocks == null) blocks = new Blocks();
            int pairs = (int) Math.min(PAIRS, (bytes - done) / Integer.BYTES);
            int length = pairs * Integer.BYTES;
            ints.copy(left, leftOffset + done, blocks.leftRegion, 0, length);
            ints.copy(right, rightOffset + done, blocks.rightRegion, 0, length);
            blocks.combine(floats, pairs);
            ints.copy(blocks.resultRegion, 0, out, outOffset + done, length);
            done += length;
        }
        scalar.combine(out, outOffset + done, left, leftOffset + done, right, rightOffset + done, bytes - done);
    }

    private static final class Blocks {
        final int[] left = new int[PAIRS];
        final int[] right = new int[PAIRS];
        final int[] result = new int[PAIRS];
        final int[] bits = new int[PAIRS];
        final float[] a = new float[PAIRS];
        final float[] b = new float[PAIRS];
        final Region leftRegion = new ArrayRegion(left, Integer.BYTES);
        final Region rightRegion = new ArrayRegion(right, Integer.BYTES);
        final Region resultRegion = new ArrayRegion(result, Integer.BYTES);
        final MemorySegment bitsSegment = MemorySegment.ofArray(bits);
        final MemorySegment aSegment = MemorySegment.ofArray(a);
        final MemorySegment bSegment = MemorySegment.ofArray(b);

        void combine(Kernel kernel, int pairs) {
            long bytes = (long) pairs * Integer.BYTES;
            for (int shift = Short.SIZE; shift >= 0; shift -= Short.SIZE) {
                widen(left, shift, bits, pairs);
                MemorySegment.copy(bitsSegment, 0, aSegment, 0, bytes);
                widen(right, shift, bits, pairs);
                MemorySegment.copy(bitsSegment, 0, bSegment, 0, bytes);
                kernel.aligned(a, a, b, 0, pairs);
                MemorySegment.copy(aSegment, 0, bitsSegment, 0, bytes);
                pushIn(bits, result, pairs);
            }
        }

        private static void widen(int[] packed, int shift, int[] bits, int pairs) {
            for (int i = 0; i < pairs; i++) bits[i] = (packed[i] << shift) & UPPER;
        }

        /** Moves each upper half down, and rounds a float into its place. */
        private static void pushIn(int[] bits, int[] packed, int pairs) {
            for (int i = 0; i < pairs; i++) packed[i] = (packed[i] >>> 16) | (Bfloat16.carry(bits[i]) & UPPER);
        }
    }
}
