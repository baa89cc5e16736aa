package io.rankwire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** A span of any type in a random kind of memory, read and written as doubles, with guard elements around it. */
final class Values {
    static final double UNTOUCHED = 0;

    private static final int GUARD = 3;

    final Span span;
    private final DataType type;
    private final Span guarded;
    private final MemorySegment memory;
    private boolean[] flags;

    Values(DataType type, long count, Random random, Arena confined) {
        this.type = type;
        int length = (int) count + 2 * GUARD;
        long bytes = (long) length * type.bytes();
        guarded = switch (random.nextInt(7)) {
            case 0 -> Span.of(confined.allocate(bytes), type);
            case 1 -> Span.of(Arena.ofAuto().allocate(bytes + 1).asSlice(1), type);
            case 2 -> Span.of(ByteBuffer.allocate((int) bytes).order(ByteOrder.nativeOrder()), type);
            case 3 -> Span.of(ByteBuffer.allocateDirect((int) bytes).order(ByteOrder.nativeOrder()), type);
            default -> array(length);
        };
        memory = flags == null ? guarded.segment() : null;
        span = guarded.slice(GUARD, count);
    }

    /** What a value becomes in this type. */
    static double stored(DataType type, double value) {
        return switch (type.toString()) {
            case "BOOLEAN" -> value != 0 ? 1 : 0;
            case "BYTE" -> (byte) (long) value;
            case "SHORT" -> (short) (long) value;
            case "CHAR" -> (char) (long) value;
            case "INT" -> (int) (long) value;
            case "LONG" -> (double) (long) value;
            case "FLOAT" -> (float) value;
            case "FLOAT16" -> Float.float16ToFloat(Float.floatToFloat16((float) value));
            case "BFLOAT16" -> {
                int bits = Float.floatToRawIntBits((float) value);
                yield Float.intBitsToFloat((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000);
            }
            default -> value;
        };
    }

    void set(long index, double value) {
        long at = (index + GUARD) * type.bytes();
        if (flags != null) {
            flags[(int) at] = value != 0;
            return;
        }
        switch (type.toString()) {
            case "BOOLEAN", "BYTE" -> memory.set(JAVA_BYTE, at, (byte) (long) value);
            case "SHORT", "CHAR" -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) (long) value);
            case "INT" -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
            case "LONG" -> memory.set(JAVA_LONG_UNALIGNED, at, (long) value);
            case "FLOAT" -> memory.set(JAVA_FLOAT_UNALIGNED, at, (float) value);
            case "DOUBLE" -> memory.set(JAVA_DOUBLE_UNALIGNED, at, value);
            case "FLOAT16" -> memory.set(JAVA_SHORT_UNALIGNED, at, Float.floatToFloat16((float) value));
            default -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) (Float.floatToRawIntBits((float) value) >> 16));
        }
    }

    double get(long index) {
        long at = (index + GUARD) * type.bytes();
        if (flags != null) return flags[(int) at] ? 1 : 0;
        return switch (type.toString()) {
            case "BOOLEAN", "BYTE" -> memory.get(JAVA_BYTE, at);
            case "SHORT" -> memory.get(JAVA_SHORT_UNALIGNED, at);
            case "CHAR" -> (char) memory.get(JAVA_SHORT_UNALIGNED, at);
            case "INT" -> memory.get(JAVA_INT_UNALIGNED, at);
            case "LONG" -> (double) memory.get(JAVA_LONG_UNALIGNED, at);
            case "FLOAT" -> memory.get(JAVA_FLOAT_UNALIGNED, at);
            case "DOUBLE" -> memory.get(JAVA_DOUBLE_UNALIGNED, at);
            case "FLOAT16" -> Float.float16ToFloat(memory.get(JAVA_SHORT_UNALIGNED, at));
            default -> Float.intBitsToFloat(memory.get(JAVA_SHORT_UNALIGNED, at) << 16);
        };
    }

    void load(double[] values) {
        for (int i = 0; i < values.length; i++) set(i, values[i]);
    }

    /** Throws unless it holds these values, and its guards are as they were. */
    void expect(double[] values, String what) {
        for (int i = -GUARD; i < values.length + GUARD; i++) {
            double expected = i < 0 || i >= values.length ? UNTOUCHED : values[i];
            if (get(i) != expected)
                throw new AssertionError(what + ": element " + i + " is " + get(i) + ", not " + expected);
        }
    }

    private Span array(int length) {
        return switch (type.toString()) {
            case "BOOLEAN" -> {
                flags = new boolean[length];
                yield Span.of(flags);
            }
            case "BYTE" -> Span.of(new byte[length]);
            case "CHAR" -> Span.of(new char[length]);
            case "INT" -> Span.of(new int[length]);
            case "LONG" -> Span.of(new long[length]);
            case "FLOAT" -> Span.of(new float[length]);
            case "DOUBLE" -> Span.of(new double[length]);
            default -> Span.of(new short[length]).as(type);
        };
    }
}
