package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ElementType;

/** The last step of an average. Integers round towards zero. */
final class Division {
    private Division() {}

    static void divide(ElementType type, Object array, int from, int to, int divisor) {
        switch (type) {
            case BYTE -> divide((byte[]) array, from, to, divisor);
            case SHORT -> divide((short[]) array, from, to, divisor);
            case CHAR -> divide((char[]) array, from, to, divisor);
            case INT -> divide((int[]) array, from, to, divisor);
            case LONG -> divide((long[]) array, from, to, divisor);
            case FLOAT -> divide((float[]) array, from, to, (float) divisor);
            case DOUBLE -> divide((double[]) array, from, to, divisor);
            case FLOAT16 -> divideFloat16((short[]) array, from, to, (float) divisor);
            case BFLOAT16 -> divideBfloat16((short[]) array, from, to, (float) divisor);
            case BOOLEAN -> throw new IllegalArgumentException("BOOLEAN has no average");
        }
    }

    private static void divide(byte[] values, int from, int to, int divisor) {
        for (int i = from; i < to; i++) values[i] = (byte) (values[i] / divisor);
    }

    private static void divide(short[] values, int from, int to, int divisor) {
        for (int i = from; i < to; i++) values[i] = (short) (values[i] / divisor);
    }

    private static void divide(char[] values, int from, int to, int divisor) {
        for (int i = from; i < to; i++) values[i] = (char) (values[i] / divisor);
    }

    private static void divide(int[] values, int from, int to, int divisor) {
        for (int i = from; i < to; i++) values[i] /= divisor;
    }

    private static void divide(long[] values, int from, int to, long divisor) {
        for (int i = from; i < to; i++) values[i] /= divisor;
    }

    private static void divide(float[] values, int from, int to, float divisor) {
        for (int i = from; i < to; i++) values[i] /= divisor;
    }

    private static void divide(double[] values, int from, int to, double divisor) {
        for (int i = from; i < to; i++) values[i] /= divisor;
    }

    private static void divideFloat16(short[] values, int from, int to, float divisor) {
        for (int i = from; i < to; i++) values[i] = Float.floatToFloat16(Float.float16ToFloat(values[i]) / divisor);
    }

    private static void divideBfloat16(short[] values, int from, int to, float divisor) {
        for (int i = from; i < to; i++) values[i] = Bfloat16.round(Bfloat16.toFloat(values[i]) / divisor);
    }
}
