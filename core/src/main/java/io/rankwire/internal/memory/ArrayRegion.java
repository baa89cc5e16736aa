package io.rankwire.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.rankwire.internal.os.BulkCopy;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * A primitive array other than {@code boolean[]}.
 *
 * <p>Each array type has a copy of its own with a constant layout, so that its speed does not depend on which other
 * types the program has used. Only a copy that splits an element takes the general way.
 */
public final class ArrayRegion extends Region {
    private final Object array;
    private final int shift;
    private final long capacity;
    private @Nullable Tails tails;

    /** Wraps an array whose elements have {@code elementBytes} each. */
    public ArrayRegion(Object array, int elementBytes) {
        this.array = array;
        this.shift = Integer.numberOfTrailingZeros(elementBytes);
        this.capacity = (long) Array.getLength(array) << shift;
    }

    @Override
    public Object array() {
        return array;
    }

    /** The whole array as a segment. Allocates. */
    public MemorySegment segment() {
        return switch (array) {
            case byte[] bytes -> MemorySegment.ofArray(bytes);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            case char[] chars -> MemorySegment.ofArray(chars);
            case int[] ints -> MemorySegment.ofArray(ints);
            case long[] longs -> MemorySegment.ofArray(longs);
            case float[] floats -> MemorySegment.ofArray(floats);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }

    @Override
    public void copyTo(long offset, long address, long bytes) {
        if (BulkCopy.pays(bytes) && BulkCopy.copy(tail(offset), address, bytes)) return;
        if (Raw.UNSAFE != null) Raw.move(Raw.UNSAFE, array, position(offset, bytes), null, address, bytes);
        else copyToSegment(offset, address, bytes);
    }

    @Override
    public void copyFrom(long offset, long address, long bytes) {
        if (Raw.UNSAFE != null) Raw.move(Raw.UNSAFE, null, address, array, position(offset, bytes), bytes);
        else copyFromSegment(offset, address, bytes);
    }

    /** From the start of the array object, whose header is padded only for elements of 8 bytes. */
    private long position(long offset, long bytes) {
        if ((offset | bytes | (capacity - offset - bytes)) < 0) throw new IndexOutOfBoundsException(offset);
        return offset + (shift == 3 ? Unsafe.ARRAY_LONG_BASE_OFFSET : Unsafe.ARRAY_INT_BASE_OFFSET);
    }

    private MemorySegment tail(long offset) {
        Tails known = tails;
        if (known == null) tails = known = new Tails(segment());
        return known.from(offset);
    }

    private void copyToSegment(long offset, long address, long bytes) {
        int index = (int) (offset >>> shift);
        int count = (int) (bytes >>> shift);
        if (splitsElement(offset, bytes)) MemorySegment.copy(segment(), offset, Raw.ALL, address, bytes);
        else if (array instanceof byte[] a) MemorySegment.copy(a, index, Raw.ALL, JAVA_BYTE, address, count);
        else if (array instanceof double[] a)
            MemorySegment.copy(a, index, Raw.ALL, JAVA_DOUBLE_UNALIGNED, address, count);
        else if (array instanceof float[] a)
            MemorySegment.copy(a, index, Raw.ALL, JAVA_FLOAT_UNALIGNED, address, count);
        else if (array instanceof int[] a) MemorySegment.copy(a, index, Raw.ALL, JAVA_INT_UNALIGNED, address, count);
        else if (array instanceof long[] a) MemorySegment.copy(a, index, Raw.ALL, JAVA_LONG_UNALIGNED, address, count);
        else if (array instanceof short[] a)
            MemorySegment.copy(a, index, Raw.ALL, JAVA_SHORT_UNALIGNED, address, count);
        else MemorySegment.copy((char[]) array, index, Raw.ALL, JAVA_CHAR_UNALIGNED, address, count);
    }

    private void copyFromSegment(long offset, long address, long bytes) {
        int index = (int) (offset >>> shift);
        int count = (int) (bytes >>> shift);
        if (splitsElement(offset, bytes)) MemorySegment.copy(Raw.ALL, address, segment(), offset, bytes);
        else if (array instanceof byte[] a) MemorySegment.copy(Raw.ALL, JAVA_BYTE, address, a, index, count);
        else if (array instanceof double[] a)
            MemorySegment.copy(Raw.ALL, JAVA_DOUBLE_UNALIGNED, address, a, index, count);
        else if (array instanceof float[] a)
            MemorySegment.copy(Raw.ALL, JAVA_FLOAT_UNALIGNED, address, a, index, count);
        else if (array instanceof int[] a) MemorySegment.copy(Raw.ALL, JAVA_INT_UNALIGNED, address, a, index, count);
        else if (array instanceof long[] a) MemorySegment.copy(Raw.ALL, JAVA_LONG_UNALIGNED, address, a, index, count);
        else if (array instanceof short[] a)
            MemorySegment.copy(Raw.ALL, JAVA_SHORT_UNALIGNED, address, a, index, count);
        else MemorySegment.copy(Raw.ALL, JAVA_CHAR_UNALIGNED, address, (char[]) array, index, count);
    }

    /** Copies to another array region, or to this one. */
    void copyTo(long offset, ArrayRegion target, long targetOffset, long bytes) {
        if (array.getClass() == target.array.getClass() && !splitsElement(offset | targetOffset, bytes)) {
            System.arraycopy(array, (int) (offset >>> shift), target.array, (int) (targetOffset >>> shift), (int)
                    (bytes >>> shift));
        } else {
            MemorySegment.copy(segment(), offset, target.segment(), targetOffset, bytes);
        }
    }

    private boolean splitsElement(long offset, long bytes) {
        return ((offset | bytes) & ((1 << shift) - 1)) != 0;
    }
}
