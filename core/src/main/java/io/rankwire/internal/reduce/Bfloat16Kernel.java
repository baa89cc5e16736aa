package io.rankwire.internal.reduce;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a float kernel on bfloat16 values, with the same bits as the scalar kernel. Values are read in pairs as {@link
 * PackedWords}, and become floats by being stored in a float array. It has scratch, so it belongs to one thread.
 */
final class Bfloat16Kernel extends Kernel {
    /** The scratch takes half of a 32 KiB cache. */
    private static final int PAIRS = 1024;

    private static final int UPPER = 0xffff0000;

    /** Where the scratch has the floats from the upper halves, in bytes. Those from the lower halves come first. */
    private static final long UPPERS = (long) PAIRS * Float.BYTES;

    private final Kernel scalar;
    private final Kernel floats;
    private float[] lefts = {};
    private float[] rights = {};

    Bfloat16Kernel(Kernel scalar, Kernel floats) {
        this.scalar = scalar;
        this.floats = floats;
    }

    @Override
    void aligned(Object outArray, Object leftArray, Object rightArray, int from, int to) {
        short[] out = (short[]) outArray, left = (short[]) leftArray, right = (short[]) rightArray;
        Objects.checkFromToIndex(from, to, Math.min(out.length, Math.min(left.length, right.length)));
        if (lefts.length == 0) {
            lefts = new float[2 * PAIRS];
            rights = new float[2 * PAIRS];
        }
        while (to - from > 1) {
            int pairs = Math.min(PAIRS, (to - from) / 2);
            long offset = (long) from * Short.BYTES;
            widen(left, offset, lefts, pairs);
            widen(right, offset, rights, pairs);
            floats.aligned(lefts, lefts, rights, 0, pairs);
            floats.aligned(lefts, lefts, rights, PAIRS, PAIRS + pairs);
            narrow(lefts, out, offset, pairs);
            from += 2 * pairs;
        }
        scalar.few(out, from, left, from, right, from, to - from);
    }

    @Override
    void few(
            @Nullable Object out,
            long outAt,
            @Nullable Object left,
            long leftAt,
            @Nullable Object right,
            long rightAt,
            int count) {
        scalar.few(out, outAt, left, leftAt, right, rightAt, count);
    }

    private static void widen(short[] values, long offset, float[] wide, int pairs) {
        for (int i = 0; i < pairs; i++) {
            int pair = PackedWords.get(values, offset + 4L * i);
            PackedWords.set(wide, 4L * i, pair << Short.SIZE);
            PackedWords.set(wide, UPPERS + 4L * i, pair & UPPER);
        }
    }

    private static void narrow(float[] wide, short[] values, long offset, int pairs) {
        for (int i = 0; i < pairs; i++) {
            int lower = Bfloat16.carry(PackedWords.get(wide, 4L * i));
            int upper = Bfloat16.carry(PackedWords.get(wide, UPPERS + 4L * i));
            PackedWords.set(values, offset + 4L * i, (lower >>> Short.SIZE) | (upper & UPPER));
        }
    }
}
