package io.rankwire.internal.reduce;

/**
 * The loops of a plain mean, over a range of a {@code float[]} or a {@code double[]}.
 *
 * <p>Short ranges have loops of their own. C2 does not vectorise a loop that has mostly run a few times, so a program's
 * scalars would otherwise slow its long vectors for good.
 */
final class FloatLoops {
    private static final int FEW_ELEMENTS = 64;

    private FloatLoops() {}

    /** The largest magnitude, or NaN if there is one. */
    static double largest(Object array, int from, int count) {
        int to = from + count;
        if (count > FEW_ELEMENTS)
            return array instanceof float[] floats ? largest(floats, from, to) : largest((double[]) array, from, to);
        double largest = 0;
        for (int i = from; i != to; i++)
            largest = Math.max(largest, Math.abs(array instanceof float[] floats ? floats[i] : ((double[]) array)[i]));
        return largest;
    }

    static void divide(Object array, int from, int count, int divisor) {
        int to = from + count;
        if (array instanceof float[] floats) {
            if (count > FEW_ELEMENTS) divide(floats, from, to, (float) divisor);
            else for (int i = from; i != to; i++) floats[i] /= (float) divisor;
        } else if (array instanceof double[] doubles) {
            if (count > FEW_ELEMENTS) divide(doubles, from, to, (double) divisor);
            else for (int i = from; i != to; i++) doubles[i] /= divisor;
        }
    }

    private static float largest(float[] values, int from, int to) {
        float largest = 0;
        for (int i = from; i < to; i++) largest = Math.max(largest, Math.abs(values[i]));
        return largest;
    }

    private static double largest(double[] values, int from, int to) {
        double largest = 0;
        for (int i = from; i < to; i++) largest = Math.max(largest, Math.abs(values[i]));
        return largest;
    }

    private static void divide(float[] values, int from, int to, float divisor) {
        for (int i = from; i < to; i++) values[i] /= divisor;
    }

    private static void divide(double[] values, int from, int to, double divisor) {
        for (int i = from; i < to; i++) values[i] /= divisor;
    }
}
