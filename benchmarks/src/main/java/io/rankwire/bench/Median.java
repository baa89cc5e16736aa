package io.rankwire.bench;

import java.util.Arrays;

/** The middle of some measurements. */
public final class Median {
    private Median() {}

    /** Of nothing it is NaN, which sorts last. */
    public static double of(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
