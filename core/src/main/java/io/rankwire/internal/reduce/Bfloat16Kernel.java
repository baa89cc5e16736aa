package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.Raw;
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
    void aligned(Object out, Object left, Object right, int from, int to) {
        Objects.checkFromToIndex(from, to, ((short[]) right).length);
        combine((short[]) out, (short[]) left, (short[]) right, 0, from, to);
    }

    /** Widening copies anyway. */
    @Override
    boolean withNative(Object out, Object left, long right, int from, int to) {
        combine((short[]) out, (short[]) left, null, right - (long) from * Short.BYTES, from, to);
        return true;
    }

    /** Without a {@code right} array, that operand has its index 0 at the address. */
    private void combine(short[] out, short[] left, short @Nullable [] right, long address, int from, int to) {
        Objects.checkFromToIndex(from, to, Math.min(out.length, left.length));
        if (lefts.length == 0) {
            lefts = new float[2 * PAIRS];
            rights = new float[2 * PAIRS];
        }
        while (to - from > 1) {
            int pairs = Math.min(PAIRS, (to - from) / 2);
            long offset = (long) from * Short.BYTES;
            widen(left, offset, lefts, pairs);
            if (right != null) widen(right, offset, rights, pairs);
            else widen(address + offset, rights, pairs);
            floats.aligned(lefts, lefts, rights, 0, pairs);
            floats.aligned(lefts, lefts, rights, PAIRS, PAIRS + pairs);
            narrow(lefts, out, offset, pairs);
            from += 2 * pairs;
        }
        scalar.few(out, from, left, from, right, right != null ? from : address + (long) from * Short.BYTES, to - from);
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

    private static void widen(long address, float[] wide, int pairs) {
        for (int i = 0; i < pairs; i++) {
            int pair = Raw.getInt(address + 4L * i);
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
