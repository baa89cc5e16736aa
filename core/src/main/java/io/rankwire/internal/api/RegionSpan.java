package io.rankwire.internal.api;

import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.SegmentRegion;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A range of a region, with a type. */
public final class RegionSpan implements Span {
    final Region region;

    /** In bytes. */
    final long offset;

    final long count;
    final ElementType element;
    final boolean readOnly;
    private final DataType type;

    /** To tell overlaps: the array that holds it, if any, and where it starts in that or else in native memory. */
    private final @Nullable Object array;

    private final long position;

    RegionSpan(Region region, long offset, long count, DataType type, boolean readOnly) {
        this.region = region;
        this.offset = offset;
        this.count = count;
        this.type = type;
        this.element = BuiltinType.elementOf(type);
        this.readOnly = readOnly;
        // Nothing reveals the array behind a read-only view of the heap, so it counts as memory of its own.
        this.array = region.array() != null ? region.array() : region.address() == 0 ? region : null;
        this.position = region.address() + offset;
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public long bytes() {
        return count * element.bytes();
    }

    @Override
    public Span slice(long first, long count) {
        Spans.checkRange(this.count, first, count);
        return new RegionSpan(region, offset + first * element.bytes(), count, type, readOnly);
    }

    @Override
    public Span as(DataType other) {
        if (region.array() instanceof boolean[] && !other.equals(DataType.BOOLEAN)) {
            throw new IllegalArgumentException("a boolean[] cannot be viewed as " + other);
        }
        return new RegionSpan(region, offset, Spans.countOf(bytes(), other), other, readOnly);
    }

    @Override
    public MemorySegment segment() {
        MemorySegment whole = switch (region) {
            case ArrayRegion heap -> heap.segment();
            case SegmentRegion segment -> segment.segment();
            default -> throw new UnsupportedOperationException("no segment can view " + this);
        };
        return whole.asSlice(offset, bytes());
    }

    @SuppressWarnings("ReferenceEquality")
    boolean overlaps(RegionSpan other) {
        return array == other.array
                && Math.max(position, other.position) < Math.min(position + bytes(), other.position + other.bytes());
    }

    /** Whether it starts so many bytes into another. */
    @SuppressWarnings("ReferenceEquality")
    boolean startsAt(RegionSpan other, long bytesIn) {
        return array == other.array && position == other.position + bytesIn;
    }

    long bytesInto(RegionSpan other) {
        return position - other.position;
    }

    @Override
    public String toString() {
        return "Span[" + count + " " + type + "]";
    }
}
