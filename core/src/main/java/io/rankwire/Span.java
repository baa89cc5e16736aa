package io.rankwire;

import io.rankwire.internal.api.RegionSpan;
import io.rankwire.internal.api.Spans;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

/**
 * A typed view of memory, with its own count: what operations send from and receive into. It copies nothing, and can be
 * made once and used for many operations. Heap arrays work everywhere, in asynchronous calls too.
 */
public sealed interface Span permits RegionSpan {
    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#BYTE}
     */
    static Span of(byte[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#BYTE}
     */
    static Span of(byte[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.BYTE);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#BOOLEAN}
     */
    static Span of(boolean[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#BOOLEAN}
     */
    static Span of(boolean[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.BOOLEAN);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#SHORT}
     */
    static Span of(short[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#SHORT}
     */
    static Span of(short[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.SHORT);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#CHAR}
     */
    static Span of(char[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#CHAR}
     */
    static Span of(char[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.CHAR);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#INT}
     */
    static Span of(int[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#INT}
     */
    static Span of(int[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.INT);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#LONG}
     */
    static Span of(long[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#LONG}
     */
    static Span of(long[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.LONG);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#FLOAT}
     */
    static Span of(float[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#FLOAT}
     */
    static Span of(float[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.FLOAT);
    }

    /**
     * Views an array.
     *
     * @param array the elements
     * @return a span of {@link DataType#DOUBLE}
     */
    static Span of(double[] array) {
        return of(array, 0, array.length);
    }

    /**
     * Views part of an array.
     *
     * @param array holds the elements
     * @param offset the index of the first
     * @param count how many
     * @return a span of {@link DataType#DOUBLE}
     */
    static Span of(double[] array, int offset, int count) {
        return Spans.ofArray(array, array.length, offset, count, DataType.DOUBLE);
    }

    /**
     * Views a buffer from its position to its limit, neither of which any operation moves.
     *
     * @param buffer of any primitive type; unless it holds bytes, in the native byte order
     * @return a span of the buffer's type
     */
    static Span of(Buffer buffer) {
        return Spans.ofBuffer(buffer);
    }

    /**
     * Views a buffer from its position to its limit as another type, such as the floats in a {@code ByteBuffer}.
     *
     * @param buffer in the native byte order, unless the type has one byte
     * @param type of the elements
     * @return a span of that type
     */
    static Span of(Buffer buffer, DataType type) {
        return Spans.ofBuffer(buffer, type);
    }

    /**
     * Views a segment, on the heap or native. Its arena must stay open while an operation uses it.
     *
     * @param segment a whole number of elements, in the native byte order
     * @param type of the elements
     * @return a span of that type
     */
    static Span of(MemorySegment segment, DataType type) {
        return Spans.ofSegment(segment, type);
    }

    /** {@return the type of the elements} */
    DataType type();

    /** {@return the number of elements} */
    long count();

    /** {@return the size in bytes} */
    long bytes();

    /**
     * Views part of this span.
     *
     * @param offset the index of its first element
     * @param count how many elements
     * @return the part
     */
    Span slice(long offset, long count);

    /**
     * Views the same bytes as another type, as in {@code Span.of(shorts).as(DataType.FLOAT16)}.
     *
     * @param type whose size divides {@link #bytes()}
     * @return the view
     */
    Span as(DataType type);

    /**
     * Gives access to the memory, such as that of {@link Job#allocate}.
     *
     * @return exactly this span's bytes
     * @throws UnsupportedOperationException if no segment can view them, as with a {@code boolean[]}
     */
    MemorySegment segment();
}
