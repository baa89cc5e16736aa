package io.rankwire.internal.reduce;

/** The upper half of a float. */
final class Bfloat16 {
    private Bfloat16() {}

    static float toFloat(short bits) {
        return Float.intBitsToFloat(bits << 16);
    }

    /**
     * Rounds to nearest, ties to even. Only for results of arithmetic on bfloat16 values: a NaN among those has a zero
     * lower half, so rounding cannot carry it into an infinity.
     */
    static short round(float value) {
        return (short) (carry(Float.floatToRawIntBits(value)) >>> 16);
    }

    /** A float's bits with the rounding carried into the upper half. */
    static int carry(int bits) {
        return bits + 0x7fff + ((bits >>> 16) & 1);
    }
}
