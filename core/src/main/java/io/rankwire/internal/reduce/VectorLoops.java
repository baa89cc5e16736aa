package io.rankwire.internal.reduce;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Loops over 16-bit floats, written with the Vector API. Nothing may touch this class before {@link VectorApi} has loaded that.
 *
 * <p>Each loop does whole vectors, and returns the index at which it stopped. None calls a helper: a vector that crosses a call
 * which C2 has not inlined is an object on the heap.
 */
final class VectorLoops {
    private static final VectorSpecies<Short> SPECIES = ShortVector.SPECIES_PREFERRED;
    private static final int UPPER = 0xffff0000;
    private static final short MAGNITUDE = 0x7fff;

    private VectorLoops() {}

    /** Sums or products of bfloat16 values. An int holds two, and each is rounded as by {@link Bfloat16#carry}. */
    static int arithmetic(short[] out, short[] left, short[] right, int from, int to, boolean product) {
        int end = from + SPECIES.loopBound(to - from);
        for (int i = from; i < end; i += SPECIES.length()) {
            IntVector a = ShortVector.fromArray(SPECIES, left, i).reinterpretAsInts();
            IntVector b = ShortVector.fromArray(SPECIES, right, i).reinterpretAsInts();
            FloatVector lowerA = a.lanewise(LSHL, Short.SIZE).reinterpretAsFloats();
            FloatVector lowerB = b.lanewise(LSHL, Short.SIZE).reinterpretAsFloats();
            FloatVector upperA = a.and(UPPER).reinterpretAsFloats();
            FloatVector upperB = b.and(UPPER).reinterpretAsFloats();
            IntVector lower = (product ? lowerA.mul(lowerB) : lowerA.add(lowerB)).reinterpretAsInts();
            IntVector upper = (product ? upperA.mul(upperB) : upperA.add(upperB)).reinterpretAsInts();
            lower = lower.add(0x7fff).add(lower.lanewise(LSHR, Short.SIZE).and(1));
            upper = upper.add(0x7fff).add(upper.lanewise(LSHR, Short.SIZE).and(1));
            lower.lanewise(LSHR, Short.SIZE)
                    .or(upper.and(UPPER))
                    .reinterpretAsShorts()
                    .intoArray(out, i);
        }
        return end;
    }

    /**
     * Minima or maxima of either type, as {@link Math#max(float, float)} has them. The bits order as signed shorts do, but in
     * reverse where both are negative. A magnitude above {@code infinity} is a NaN.
     */
    static int extremes(short[] out, short[] left, short[] right, int from, int to, boolean least, short infinity) {
        short reverse = least ? Short.MIN_VALUE : 0;
        int end = from + SPECIES.loopBound(to - from);
        for (int i = from; i < end; i += SPECIES.length()) {
            ShortVector a = ShortVector.fromArray(SPECIES, left, i);
            ShortVector b = ShortVector.fromArray(SPECIES, right, i);
            ShortVector magnitude = a.and(MAGNITUDE).max(b.and(MAGNITUDE));
            a.max(b)
                    .blend(a.min(b), a.and(b).lanewise(XOR, reverse).compare(LT, (short) 0))
                    .blend(magnitude, magnitude.compare(GT, infinity))
                    .intoArray(out, i);
        }
        return end;
    }
}
