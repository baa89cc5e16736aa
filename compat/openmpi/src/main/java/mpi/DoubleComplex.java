package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** One {@link MPI#DOUBLE_COMPLEX} in a buffer or an array. Indexes count complex numbers. */
public final class DoubleComplex {
    private final DoubleBuffer parts;

    private DoubleComplex(DoubleBuffer parts) {
        this.parts = parts;
    }

    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer.duplicate().clear().position(2 * index).slice());
    }

    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    public static DoubleComplex get(double[] array, int index) {
        return get(DoubleBuffer.wrap(array), index);
    }

    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return get(buffer.asDoubleBuffer(), index);
    }

    public double getReal() {
        return parts.get(0);
    }

    public double getImag() {
        return parts.get(1);
    }

    public void putReal(double real) {
        parts.put(0, real);
    }

    public void putImag(double imag) {
        parts.put(1, imag);
    }

    /** {@return the memory from this number on} */
    public DoubleBuffer getBuffer() {
        return parts.duplicate();
    }
}
