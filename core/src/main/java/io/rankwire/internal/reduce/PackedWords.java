package io.rankwire.internal.reduce;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.rankwire.internal.memory.Raw;
import java.lang.foreign.MemorySegment;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes four bytes of an array as one int. Offsets are in bytes, and the caller checks them.
 *
 * <p>C2 vectorises little more than sums and bit operations on bytes and shorts, and no cast of bits to a float. It
 * vectorises all that a kernel needs on ints, so the narrow types are worked on as words of two or four lanes.
 */
final class PackedWords {
    private static final @Nullable Unsafe UNSAFE = Raw.UNSAFE;

    private static final int BYTE_SIGNS = 0x80808080;

    private PackedWords() {}

    /** All ones in each byte in which {@code a} is at least {@code b}, taken as signed, and zeros in the others. */
    static int bytesAtLeast(int a, int b) {
        // The subtraction compares the lower seven bits with no borrow between bytes. Unequal signs overrule it.
        int lower = (a | BYTE_SIGNS) - (b & ~BYTE_SIGNS);
        int signs = (lower ^ ((a ^ b) & (lower ^ b))) & BYTE_SIGNS;
        return (signs << 1) - (signs >>> 7);
    }

    static int get(byte[] array, long offset) {
        return UNSAFE != null
                ? UNSAFE.getInt(array, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset)
                : MemorySegment.ofArray(array).get(JAVA_INT_UNALIGNED, offset);
    }

    static void set(byte[] array, long offset, int word) {
        if (UNSAFE != null) UNSAFE.putInt(array, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, word);
        else MemorySegment.ofArray(array).set(JAVA_INT_UNALIGNED, offset, word);
    }

    static int get(short[] array, long offset) {
        return UNSAFE != null
                ? UNSAFE.getInt(array, Unsafe.ARRAY_SHORT_BASE_OFFSET + offset)
                : MemorySegment.ofArray(array).get(JAVA_INT_UNALIGNED, offset);
    }

    static void set(short[] array, long offset, int word) {
        if (UNSAFE != null) UNSAFE.putInt(array, Unsafe.ARRAY_SHORT_BASE_OFFSET + offset, word);
        else MemorySegment.ofArray(array).set(JAVA_INT_UNALIGNED, offset, word);
    }

    static int get(char[] array, long offset) {
        return UNSAFE != null
                ? UNSAFE.getInt(array, Unsafe.ARRAY_CHAR_BASE_OFFSET + offset)
                : MemorySegment.ofArray(array).get(JAVA_INT_UNALIGNED, offset);
    }

    static void set(char[] array, long offset, int word) {
        if (UNSAFE != null) UNSAFE.putInt(array, Unsafe.ARRAY_CHAR_BASE_OFFSET + offset, word);
        else MemorySegment.ofArray(array).set(JAVA_INT_UNALIGNED, offset, word);
    }

    static int get(float[] array, long offset) {
        return UNSAFE != null
                ? UNSAFE.getInt(array, Unsafe.ARRAY_FLOAT_BASE_OFFSET + offset)
                : MemorySegment.ofArray(array).get(JAVA_INT_UNALIGNED, offset);
    }

    static void set(float[] array, long offset, int word) {
        if (UNSAFE != null) UNSAFE.putInt(array, Unsafe.ARRAY_FLOAT_BASE_OFFSET + offset, word);
        else MemorySegment.ofArray(array).set(JAVA_INT_UNALIGNED, offset, word);
    }
}
