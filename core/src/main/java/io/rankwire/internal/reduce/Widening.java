package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ElementType;

/**
 * The <em>wide form</em> of each type, in which a plain sum over all ranks cannot overflow, and the way back from that
 * sum to the mean. The loops work on arrays of the two carriers, from index 0.
 *
 * <pre>
 * BYTE, SHORT, CHAR   an int
 * INT                 a long
 * LONG                two longs: the upper half with its sign, and the lower half without
 * FLOAT16             a float
 * BFLOAT16            a float times 2^-16, which is exact since a float has 16 more bits
 * FLOAT, DOUBLE       two of them: the value, and the value times 2^-32
 * </pre>
 *
 * The scaled copy of a float or a double has lost the tiniest values, so it counts only where the sum of the values
 * themselves is not finite. What it has lost then lies far below the rounding of that sum.
 */
final class Widening {
    /** More than a job has ranks, so that a sum of values below the largest over this stays finite. */
    static final float HEADROOM = 0x1p32f;

    /** How many ranks the forms of SHORT, CHAR and BFLOAT16 have room for. */
    private static final int SHORT_HEADROOM = 1 << 16;

    private static final long LOWER_HALF = 0xFFFF_FFFFL;

    private Widening() {}

    static ElementType wideType(ElementType type) {
        return switch (type) {
            case BYTE, SHORT, CHAR -> ElementType.INT;
            case INT, LONG -> ElementType.LONG;
            case FLOAT16, BFLOAT16, FLOAT -> ElementType.FLOAT;
            case DOUBLE -> ElementType.DOUBLE;
            case BOOLEAN -> throw noMean();
        };
    }

    /** The bytes of one element's wide form. */
    static int wideBytes(ElementType type) {
        return Math.max(Integer.BYTES, 2 * type.bytes());
    }

    static int maxRanks(ElementType type) {
        return switch (type) {
            case SHORT, CHAR, BFLOAT16 -> SHORT_HEADROOM;
            case BYTE -> 1 << 24;
            default -> Integer.MAX_VALUE;
        };
    }

    static void widen(ElementType type, Object values, Object wide, int count) {
        switch (type) {
            case BYTE -> widen((byte[]) values, (int[]) wide, count);
            case SHORT -> widen((short[]) values, (int[]) wide, count);
            case CHAR -> widen((char[]) values, (int[]) wide, count);
            case INT -> widen((int[]) values, (long[]) wide, count);
            case LONG -> widen((long[]) values, (long[]) wide, count);
            case FLOAT16 -> widenFloat16((short[]) values, (float[]) wide, count);
            case BFLOAT16 -> widenBfloat16((short[]) values, (float[]) wide, count);
            case FLOAT -> widen((float[]) values, (float[]) wide, count);
            case DOUBLE -> widen((double[]) values, (double[]) wide, count);
            case BOOLEAN -> throw noMean();
        }
    }

    /** From the sums of the wide forms of so many ranks. Integers round toward zero. */
    static void narrow(ElementType type, Object sums, Object means, int count, int ranks) {
        switch (type) {
            case BYTE -> narrow((int[]) sums, (byte[]) means, count, ranks);
            case SHORT -> narrow((int[]) sums, (short[]) means, count, ranks);
            case CHAR -> narrow((int[]) sums, (char[]) means, count, ranks);
            case INT -> narrow((long[]) sums, (int[]) means, count, ranks);
            case LONG -> narrow((long[]) sums, (long[]) means, count, ranks);
            case FLOAT16 -> narrowFloat16((float[]) sums, (short[]) means, count, (float) ranks);
            case BFLOAT16 -> narrowBfloat16((float[]) sums, (short[]) means, count, (float) ranks);
            case FLOAT -> narrow((float[]) sums, (float[]) means, count, (float) ranks);
            case DOUBLE -> narrow((double[]) sums, (double[]) means, count, ranks);
            case BOOLEAN -> throw noMean();
        }
    }

    private static void widen(byte[] values, int[] wide, int count) {
        for (int i = 0; i < count; i++) wide[i] = values[i];
    }

    private static void widen(short[] values, int[] wide, int count) {
        for (int i = 0; i < count; i++) wide[i] = values[i];
    }

    private static void widen(char[] values, int[] wide, int count) {
        for (int i = 0; i < count; i++) wide[i] = values[i];
    }

    private static void widen(int[] values, long[] wide, int count) {
        for (int i = 0; i < count; i++) wide[i] = values[i];
    }

    private static void widen(long[] values, long[] wide, int count) {
        for (int i = 0; i < count; i++) {
            wide[2 * i] = values[i] >> Integer.SIZE;
            wide[2 * i + 1] = values[i] & LOWER_HALF;
        }
    }

    private static void widen(float[] values, float[] wide, int count) {
        for (int i = 0; i < count; i++) {
            wide[2 * i] = values[i];
            wide[2 * i + 1] = values[i] * (1 / HEADROOM);
        }
    }

    private static void widen(double[] values, double[] wide, int count) {
        for (int i = 0; i < count; i++) {
            wide[2 * i] = values[i];
            wide[2 * i + 1] = values[i] * (1.0 / HEADROOM);
        }
    }

    private static void widenFloat16(short[] values, float[] wide, int count) {
        for (int i = 0; i < count; i++) wide[i] = Float.float16ToFloat(values[i]);
    }

    private static void widenBfloat16(short[] values, float[] wide, int count) {
        for (int i = 0; i < count; i++) wide[i] = Bfloat16.toFloat(values[i]) * (1f / SHORT_HEADROOM);
    }

    private static void narrow(int[] sums, byte[] means, int count, int ranks) {
        for (int i = 0; i < count; i++) means[i] = (byte) (sums[i] / ranks);
    }

    private static void narrow(int[] sums, short[] means, int count, int ranks) {
        for (int i = 0; i < count; i++) means[i] = (short) (sums[i] / ranks);
    }

    private static void narrow(int[] sums, char[] means, int count, int ranks) {
        for (int i = 0; i < count; i++) means[i] = (char) Integer.divideUnsigned(sums[i], ranks);
    }

    private static void narrow(long[] sums, int[] means, int count, int ranks) {
        for (int i = 0; i < count; i++) means[i] = (int) (sums[i] / ranks);
    }

    /** Long division in base 2^32, which rounds down. */
    private static void narrow(long[] sums, long[] means, int count, int ranks) {
        for (int i = 0; i < count; i++) {
            long lower = sums[2 * i + 1];
            long upper = sums[2 * i] + (lower >>> Integer.SIZE);
            long upperQuotient = Math.floorDiv(upper, ranks);
            long rest = ((upper - upperQuotient * ranks) << Integer.SIZE) | (lower & LOWER_HALF);
            long floor = (upperQuotient << Integer.SIZE) + rest / ranks;
            means[i] = floor < 0 && rest % ranks != 0 ? floor + 1 : floor;
        }
    }

    private static void narrow(float[] sums, float[] means, int count, float ranks) {
        for (int i = 0; i < count; i++)
            means[i] = Float.isFinite(sums[2 * i]) ? sums[2 * i] / ranks : sums[2 * i + 1] / ranks * HEADROOM;
    }

    private static void narrow(double[] sums, double[] means, int count, double ranks) {
        for (int i = 0; i < count; i++)
            means[i] = Double.isFinite(sums[2 * i]) ? sums[2 * i] / ranks : sums[2 * i + 1] / ranks * HEADROOM;
    }

    private static void narrowFloat16(float[] sums, short[] means, int count, float ranks) {
        for (int i = 0; i < count; i++) means[i] = Float.floatToFloat16(sums[i] / ranks);
    }

    private static void narrowBfloat16(float[] sums, short[] means, int count, float ranks) {
        // One division that also undoes the scale, since a quotient that is still scaled would round as a subnormal.
        float divisor = ranks / SHORT_HEADROOM;
        for (int i = 0; i < count; i++) means[i] = Bfloat16.round(sums[i] / divisor);
    }

    private static IllegalArgumentException noMean() {
        return new IllegalArgumentException("BOOLEAN has no mean");
    }
}
