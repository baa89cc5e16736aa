package io.rankwire;

import io.rankwire.internal.api.span.CompositeSpans;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.api.span.Spans;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;

/**
 * A typed view of memory, with its own count: what operations send from and receive into. It copies nothing, and can be
 * made once and used for many operations. Heap arrays work everywhere, in asynchronous calls too.
 *
 * <p>Its elements may lie apart, as in a column of a matrix. Such a span works in every operation, and is packed piece by
 * piece on its way. One that has an element twice can only be read.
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

    /**
     * Views all rows of a nested array, one after another. The span keeps the row arrays that it has now.
     *
     * @param matrix a {@code double[][]}, a {@code double[][][]} or their like for any primitive type and depth, whose rows
     *     may differ in length
     * @return a span of its elements' type
     */
    static Span ofRows(Object[] matrix) {
        return CompositeSpans.rows(matrix);
    }

    /**
     * Views one column of a matrix. The span keeps the row arrays that the matrix has now.
     *
     * @param matrix a {@code double[][]} or its like for any primitive type
     * @param column the index in each row
     * @return a span with an element for each row
     */
    static Span ofColumn(Object[] matrix, int column) {
        return CompositeSpans.column(matrix, column);
    }

    /**
     * Views several spans as one, such as a bucket of gradients.
     *
     * @param parts at least one, all of one type, in any kinds of memory
     * @return their elements, in this order
     */
    static Span concat(Span... parts) {
        return concat(Arrays.asList(parts));
    }

    /**
     * Views several spans as one, as {@link #concat(Span...)} does.
     *
     * @param parts at least one, all of one type
     * @return their elements, in this order
     */
    static Span concat(List<? extends Span> parts) {
        return CompositeSpans.concat(parts);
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
     * Views equal blocks that lie equally far apart, the first at the start of this span. Column {@code c} of a flat
     * matrix is {@code all.slice(c, all.count() - c).strided(rows, 1, columns)}.
     *
     * @param blocks how many
     * @param blockCount the elements in each
     * @param stride the elements from the start of one to the start of the next
     * @return the blocks' elements
     */
    Span strided(long blocks, long blockCount, long stride);

    /**
     * Views a box of this span, taken as an array of any number of dimensions with the last index fastest.
     *
     * @param shape the array's length in each dimension; their product is {@link #count()}
     * @param start the box's first index in each
     * @param count the box's length in each
     * @return the box's elements, with the last index fastest
     */
    Span box(long[] shape, long[] start, long[] count);

    /**
     * Views blocks that lie anywhere in this span.
     *
     * @param blocks any number, usually from {@link Blocks#at}
     * @return their elements, in the order of the blocks
     */
    Span indexed(Blocks blocks);

    /**
     * Copies the bytes to another span of this rank, which packs or unpacks those that lie apart.
     *
     * @param target has as many bytes, and does not overlap this span
     */
    void copyTo(Span target);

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
     * @throws UnsupportedOperationException if no segment can view them, as with a {@code boolean[]}, elements that lie apart or
     *     a GPU's memory
     */
    MemorySegment segment();
}
