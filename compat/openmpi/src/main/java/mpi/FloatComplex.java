package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** One {@link MPI#FLOAT_COMPLEX} in a buffer or an array. Indexes count complex numbers. */
public final class FloatComplex {
    private final FloatBuffer parts;

    private FloatComplex(FloatBuffer parts) {
        this.parts = parts;
    }

    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer.duplicate().clear().position(2 * index).slice());
    }

    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    public static FloatComplex get(float[] array, int index) {
        return get(FloatBuffer.wrap(array), index);
    }

    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    public static FloatComplex get(ByteBuffer buffer, int index) {
        return get(buffer.asFloatBuffer(), index);
    }

    public float getReal() {
        return parts.get(0);
    }

    public float getImag() {
        return parts.get(1);
    }

    public void putReal(float real) {
        parts.put(0, real);
    }

    public void putImag(float imag) {
        parts.put(1, imag);
    }

    /** {@return the memory from this number on} */
    public FloatBuffer getBuffer() {
        return parts.duplicate();
    }
}
