package io.rankwire.internal.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Native memory by address, unchecked: the caller keeps it alive.
 *
 * <p>An access through a segment is some twenty calls deep until it is compiled, and makes each method that it is inlined
 * into slow to compile. So where the JVM's flags allow it, as {@code jrun}'s do, this class calls what lies at the bottom.
 */
public final class Raw {
    /** The whole address space; an offset in it is an address. */
    @SuppressWarnings("restricted")
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    public static final int CACHE_LINE = 64;

    /** Null where they are closed to Rankwire, or no longer what it expects. */
    public static final @Nullable Unsafe UNSAFE = Intrinsics.obstacle() == null ? Unsafe.getUnsafe() : null;

    private Raw() {}

    /** Which way it reaches memory, and if it is the slow one, why. */
    public static String describe() {
        return UNSAFE != null
                ? "by the JVM's intrinsics"
                : "through memory segments, which is slower until compiled; " + Intrinsics.obstacle();
    }

    public static long getLong(long address) {
        return UNSAFE != null ? UNSAFE.getLong(null, address) : SegmentAccess.getLong(address);
    }

    public static void putLong(long address, long value) {
        if (UNSAFE != null) UNSAFE.putLong(null, address, value);
        else SegmentAccess.putLong(address, value);
    }

    public static int getInt(long address) {
        return UNSAFE != null ? UNSAFE.getInt(null, address) : SegmentAccess.getInt(address);
    }

    public static void putInt(long address, int value) {
        if (UNSAFE != null) UNSAFE.putInt(null, address, value);
        else SegmentAccess.putInt(address, value);
    }

    public static byte getByte(long address) {
        return UNSAFE != null ? UNSAFE.getByte(null, address) : ALL.get(ValueLayout.JAVA_BYTE, address);
    }

    public static void putByte(long address, byte value) {
        if (UNSAFE != null) UNSAFE.putByte(null, address, value);
        else ALL.set(ValueLayout.JAVA_BYTE, address, value);
    }

    public static short getShort(long address) {
        return UNSAFE != null ? UNSAFE.getShort(null, address) : ALL.get(ValueLayout.JAVA_SHORT_UNALIGNED, address);
    }

    public static void putShort(long address, short value) {
        if (UNSAFE != null) UNSAFE.putShort(null, address, value);
        else ALL.set(ValueLayout.JAVA_SHORT_UNALIGNED, address, value);
    }

    public static char getChar(long address) {
        return (char) getShort(address);
    }

    public static void putChar(long address, char value) {
        putShort(address, (short) value);
    }

    public static float getFloat(long address) {
        return Float.intBitsToFloat(getInt(address));
    }

    public static void putFloat(long address, float value) {
        putInt(address, Float.floatToRawIntBits(value));
    }

    public static double getDouble(long address) {
        return Double.longBitsToDouble(getLong(address));
    }

    public static void putDouble(long address, double value) {
        putLong(address, Double.doubleToRawLongBits(value));
    }

    public static long getLongAcquire(long address) {
        return UNSAFE != null ? UNSAFE.getLongVolatile(null, address) : SegmentAccess.getLongAcquire(address);
    }

    public static void putLongRelease(long address, long value) {
        if (UNSAFE != null) UNSAFE.putLongRelease(null, address, value);
        else SegmentAccess.putLongRelease(address, value);
    }

    public static boolean compareAndSetLong(long address, long expected, long value) {
        return UNSAFE != null
                ? UNSAFE.compareAndSetLong(null, address, expected, value)
                : SegmentAccess.compareAndSetLong(address, expected, value);
    }

    public static long getAndSetLong(long address, long value) {
        return UNSAFE != null
                ? UNSAFE.getAndSetLong(null, address, value)
                : SegmentAccess.getAndSetLong(address, value);
    }

    public static long getAndAddLong(long address, long delta) {
        return UNSAFE != null
                ? UNSAFE.getAndAddLong(null, address, delta)
                : SegmentAccess.getAndAddLong(address, delta);
    }

    public static long getAndOrLong(long address, long bits) {
        return UNSAFE != null
                ? UNSAFE.getAndBitwiseOrLong(null, address, bits)
                : SegmentAccess.getAndOrLong(address, bits);
    }

    public static void copy(long from, long to, long bytes) {
        if (UNSAFE != null) move(UNSAFE, null, from, null, to, bytes);
        else MemorySegment.copy(ALL, from, ALL, to, bytes);
    }

    /** Each end is an array and an offset from its header, or null and an address. */
    static void move(Unsafe unsafe, @Nullable Object from, long fromAt, @Nullable Object to, long toAt, long bytes) {
        if (bytes < Long.BYTES || bytes > 2 * Long.BYTES) {
            unsafe.copyMemory(from, fromAt, to, toAt, bytes);
            return;
        }
        long first = unsafe.getLong(from, fromAt);
        long last = unsafe.getLong(from, fromAt + bytes - Long.BYTES);
        unsafe.putLong(to, toAt, first);
        unsafe.putLong(to, toAt + bytes - Long.BYTES, last);
    }

    /** Rounds up to a multiple of a power of two. */
    public static long align(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }
}
