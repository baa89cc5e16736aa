package io.rankwire.internal.api.span;

import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.memory.Allocator;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.BooleanRegion;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.memory.Relay;
import io.rankwire.internal.memory.SegmentRegion;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The one place that turns users' arrays, buffers and segments into regions. */
public final class Spans {
    private Spans() {}

    public static Span ofArray(Object array, int length, int offset, int count, DataType type) {
        checkRange(length, offset, count);
        Region region =
                array instanceof boolean[] flags ? new BooleanRegion(flags) : new ArrayRegion(array, type.bytes());
        return new RegionSpan(region, (long) offset * type.bytes(), count, type, false);
    }

    public static Span ofBuffer(Buffer buffer) {
        return ofBuffer(buffer, viewOf(buffer).type());
    }

    public static Span ofBuffer(Buffer buffer, DataType type) {
        if (BuiltinType.elementOf(type).bytes() > 1 && !viewOf(buffer).order().equals(ByteOrder.nativeOrder())) {
            throw new IllegalArgumentException("a span of " + type + " needs a buffer in this machine's byte order;"
                    + " call order(ByteOrder.nativeOrder()) on the ByteBuffer before you fill or view it");
        }
        return ofSegment(MemorySegment.ofBuffer(buffer), type);
    }

    public static Span ofSegment(MemorySegment segment, DataType type) {
        long count = countOf(Arguments.required(segment, "segment").byteSize(), type);
        Object array = segment.heapBase().orElse(null);
        if (array == null) return new RegionSpan(new SegmentRegion(segment), 0, count, type, segment.isReadOnly());
        int elementBytes = switch (array) {
            case byte[] _ -> 1;
            case short[] _, char[] _ -> 2;
            case int[] _, float[] _ -> 4;
            default -> 8;
        };
        return new RegionSpan(new ArrayRegion(array, elementBytes), segment.address(), count, type, false);
    }

    /** Native memory that the garbage collector frees. */
    public static RegionSpan allocate(DataType type, long count) {
        int elementBytes = BuiltinType.elementOf(type).bytes();
        if (count < 0 || count > Long.MAX_VALUE / 2 / elementBytes) {
            throw new IllegalArgumentException("cannot allocate " + count + " " + type);
        }
        return new RegionSpan(new SegmentRegion(Allocator.allocate(count * elementBytes)), 0, count, type, false);
    }

    static void copy(RegionSpan source, Span span) {
        var arguments = new Arguments(source.toString(), 0);
        arguments.readable("copyTo", source);
        RegionSpan target = arguments.writable("copyTo", span);
        if (target.bytes() != source.bytes())
            throw arguments.wrong("copyTo", "the target " + target + " has another size");
        if (source.overlaps(target)) throw arguments.wrong("copyTo", "the target overlaps it");
        try (var pool = new BufferPool()) {
            if (source.region.device == null && target.region.device == null) {
                Regions.copy(source.region, source.offset, target.region, target.offset, source.bytes(), pool);
            } else if (source.count > 0) {
                try (var relay =
                        new Relay(source.region, source.offset, target.region, target.offset, source.bytes(), pool)) {
                    relay.run();
                }
            }
        }
        // Also keeps both reachable until here.
        arguments.readable("copyTo", source);
        arguments.readable("copyTo", target);
    }

    static void checkRange(long available, long offset, long count) {
        if (offset < 0 || count < 0 || count > available - offset) {
            throw new IllegalArgumentException(
                    "offset " + offset + " and count " + count + " do not lie within " + available + " elements");
        }
    }

    static long countOf(long bytes, DataType type) {
        int elementBytes = BuiltinType.elementOf(type).bytes();
        if (bytes % elementBytes != 0) {
            throw new IllegalArgumentException(bytes + " bytes are not a whole number of " + type + " elements");
        }
        return bytes / elementBytes;
    }

    private record View(DataType type, ByteOrder order) {}

    private static View viewOf(Buffer buffer) {
        return switch (Arguments.required(buffer, "buffer")) {
            case ByteBuffer bytes -> new View(DataType.BYTE, bytes.order());
            case ShortBuffer shorts -> new View(DataType.SHORT, shorts.order());
            case CharBuffer chars -> new View(DataType.CHAR, chars.order());
            case IntBuffer ints -> new View(DataType.INT, ints.order());
            case LongBuffer longs -> new View(DataType.LONG, longs.order());
            case FloatBuffer floats -> new View(DataType.FLOAT, floats.order());
            case DoubleBuffer doubles -> new View(DataType.DOUBLE, doubles.order());
        };
    }
}
