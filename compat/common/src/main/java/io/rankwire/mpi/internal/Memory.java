package io.rankwire.mpi.internal;

import io.rankwire.DataType;
import io.rankwire.Span;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Turns what programs pass as buffers into spans. */
public final class Memory {
    static final Span NOTHING = Span.of(new byte[0]);

    private Memory() {}

    /**
     * All of an array, or a buffer from 0 to its capacity, as single bytes. They are {@code BYTE}s, except in a {@code
     * boolean[]}, which cannot be viewed as anything else.
     */
    public static Span of(@Nullable Object buffer) {
        if (buffer instanceof byte[] array) return Span.of(array);
        if (buffer instanceof double[] array) return Span.of(array).as(DataType.BYTE);
        if (buffer instanceof int[] array) return Span.of(array).as(DataType.BYTE);
        if (buffer instanceof Buffer nio) {
            boolean whole = nio.position() == 0 && nio.limit() == nio.capacity();
            return Span.of(MemorySegment.ofBuffer(whole ? nio : nio.duplicate().clear()), DataType.BYTE);
        }
        return switch (buffer) {
            case null -> NOTHING;
            case float[] array -> Span.of(array).as(DataType.BYTE);
            case long[] array -> Span.of(array).as(DataType.BYTE);
            case short[] array -> Span.of(array).as(DataType.BYTE);
            case char[] array -> Span.of(array).as(DataType.BYTE);
            case boolean[] array -> Span.of(array);
            case Misfit misfit -> throw misfit.fault();
            case PackedBytes packed -> of(packed.memory);
            default ->
                throw ErrorClass.BUFFER.fault("a buffer is a one-dimensional primitive array or an NIO buffer, not "
                        + buffer.getClass().getSimpleName());
        };
    }

    /** False for memory that is read-only, and for a span that has a byte twice. */
    static boolean isWritable(Span span) {
        try {
            NOTHING.copyTo(span.slice(0, 0));
            return true;
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }

    /** A span's bytes in new memory. */
    public static Span copyOf(Span span) {
        Span copy = allocate(span.bytes());
        span.copyTo(copy);
        return copy;
    }

    /** A copy that keeps the type. */
    static Span snapshot(Span span) {
        return copyOf(span).as(span.type());
    }

    public static Span allocate(long bytes) {
        return Span.of(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                .as(DataType.BYTE)
                .slice(0, bytes);
    }

    /** The class of the arrays that hold a predefined type. */
    public static Class<?> arrayClass(Basic basic) {
        return switch (basic) {
            case CHAR -> char[].class;
            case SHORT, SHORT2 -> short[].class;
            case BOOLEAN -> boolean[].class;
            case INT, INT2 -> int[].class;
            case LONG, LONG2 -> long[].class;
            case FLOAT, FLOAT2, FLOAT_COMPLEX -> float[].class;
            case DOUBLE, DOUBLE2, DOUBLE_COMPLEX -> double[].class;
            case OBJECT -> Object[].class;
            case BYTE, UNSIGNED_BYTE, PACKED, SHORT_INT, LONG_INT, FLOAT_INT, DOUBLE_INT -> byte[].class;
        };
    }

    /** A span's bytes in a new array of a primitive type. */
    public static Object toArray(Span span, Basic basic) {
        Object array = Array.newInstance(
                arrayClass(basic).componentType(), Math.toIntExact(span.bytes() / basic.first.bytes()));
        span.copyTo(of(array));
        return array;
    }
}
