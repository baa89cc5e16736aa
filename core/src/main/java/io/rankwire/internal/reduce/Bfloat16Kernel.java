package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.Raw;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reduces bfloat16 values in bulk, with the same bits as the scalar kernel. It has scratch, so it belongs to one thread.
 *
 * <p>Values are read in pairs as {@link PackedWords}, and become floats by being stored in a float array. So each vector of
 * results costs seven vector stores, and those set the pace. The scratch is one array of four rows, which are thus aligned alike:
 *
 * <pre>
 * | left, lower halves | left, upper halves | right, lower halves | right, upper halves |
 * </pre>
 *
 * Each loop bounds its count by {@link #PAIRS} itself. C2 vectorises native memory only if it knows that offsets fit an int.
 */
final class Bfloat16Kernel extends Kernel {
    /** The length of a row. The scratch takes half of a 32 KiB cache. */
    private static final int PAIRS = 1024;

    private static final long ROW_BYTES = (long) PAIRS * Float.BYTES;
    private static final int RIGHT = 2 * PAIRS;
    private static final int UPPER = 0xffff0000;

    /** Below this the scalar loop is quicker. */
    private static final int FEWEST_PAIRS = 16;

    private final Operator operator;
    private final Kernel scalar;
    private float[] rows = {};

    Bfloat16Kernel(Operator operator, Kernel scalar) {
        this.operator = operator;
        this.scalar = scalar;
    }

    @Override
    void aligned(Object out, Object left, Object right, int from, int to) {
        anywhere(out, from, left, from, right, from, to - from);
    }

    @Override
    boolean isQuickAnywhere() {
        return true;
    }

    @Override
    void anywhere(
            @Nullable Object out,
            long outAt,
            @Nullable Object left,
            long leftAt,
            @Nullable Object right,
            long rightAt,
            int count) {
        int done = 0;
        while (count - done >= 2 * FEWEST_PAIRS) {
            if (rows.length == 0) rows = new float[4 * PAIRS];
            int pairs = Math.min(PAIRS, (count - done) / 2);
            widen(left, after(left, leftAt, done), 0, pairs);
            widen(right, after(right, rightAt, done), RIGHT, pairs);
            if (pairs == PAIRS) {
                combine(rows, 0, RIGHT);
            } else {
                combine(rows, 0, pairs);
                combine(rows, PAIRS, PAIRS + pairs);
            }
            if (out == null) narrow(rows, after(null, outAt, done), pairs);
            else narrow(rows, (short[]) out, offset(out, outAt + done, pairs), pairs);
            done += 2 * pairs;
        }
        scalar.anywhere(
                out,
                after(out, outAt, done),
                left,
                after(left, leftAt, done),
                right,
                after(right, rightAt, done),
                count - done);
    }

    /** An operand's index or address, so many elements on. */
    private static long after(@Nullable Object array, long at, int elements) {
        return at + (array == null ? (long) elements * Short.BYTES : elements);
    }

    /** Checks a range, and gives its start in bytes. */
    private static long offset(Object array, long index, int pairs) {
        return Objects.checkFromIndexSize(index, 2L * pairs, ((short[]) array).length) * Short.BYTES;
    }

    private void widen(@Nullable Object array, long at, int row, int pairs) {
        if (array == null) widen(at, rows, (long) row * Float.BYTES, pairs);
        else widen((short[]) array, offset(array, at, pairs), rows, (long) row * Float.BYTES, pairs);
    }

    private static void widen(short[] values, long offset, float[] rows, long row, int pairs) {
        for (int i = 0, end = Math.min(pairs, PAIRS); i < end; i++) {
            int pair = PackedWords.get(values, offset + 4L * i);
            PackedWords.set(rows, row + 4L * i, pair << Short.SIZE);
            PackedWords.set(rows, row + ROW_BYTES + 4L * i, pair & UPPER);
        }
    }

    private static void widen(long address, float[] rows, long row, int pairs) {
        for (int i = 0, end = Math.min(pairs, PAIRS); i < end; i++) {
            int pair = Raw.getInt(address + 4L * i);
            PackedWords.set(rows, row + 4L * i, pair << Short.SIZE);
            PackedWords.set(rows, row + ROW_BYTES + 4L * i, pair & UPPER);
        }
    }

    private void combine(float[] rows, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) rows[i] += rows[RIGHT + i];
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) rows[i] *= rows[RIGHT + i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) rows[i] = Math.min(rows[i], rows[RIGHT + i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) rows[i] = Math.max(rows[i], rows[RIGHT + i]);
            }
            default -> throw new IllegalStateException(operator + " has no loop for BFLOAT16");
        }
    }

    private static void narrow(float[] rows, short[] values, long offset, int pairs) {
        for (int i = 0, end = Math.min(pairs, PAIRS); i < end; i++)
            PackedWords.set(values, offset + 4L * i, rounded(rows, i));
    }

    private static void narrow(float[] rows, long address, int pairs) {
        for (int i = 0, end = Math.min(pairs, PAIRS); i < end; i++) Raw.putInt(address + 4L * i, rounded(rows, i));
    }

    private static int rounded(float[] rows, int pair) {
        int lower = Bfloat16.carry(PackedWords.get(rows, 4L * pair));
        int upper = Bfloat16.carry(PackedWords.get(rows, ROW_BYTES + 4L * pair));
        return (lower >>> Short.SIZE) | (upper & UPPER);
    }
}
