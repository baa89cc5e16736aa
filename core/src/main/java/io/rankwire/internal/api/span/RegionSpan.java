package io.rankwire.internal.api.span;

import io.rankwire.Blocks;
import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.CompositeRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Footprint;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.window.Range;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A range of a region, with a type. */
public final class RegionSpan implements Span {
    public static final RegionSpan EMPTY = (RegionSpan) Spans.ofArray(new byte[0], 0, 0, 0, DataType.BYTE);

    public final Region region;

    /** In bytes. */
    public final long offset;

    public final long count;
    public final ElementType element;
    final boolean readOnly;
    private final DataType type;

    /** To tell overlaps: what holds it, and where it starts in that. */
    private final Object owner;

    private final long position;

    /** Made when first needed. A benign race: its fields are final. */
    private @Nullable Footprint footprint;

    RegionSpan(Region region, long offset, long count, DataType type, boolean readOnly) {
        this.region = region;
        this.offset = offset;
        this.count = count;
        this.type = type;
        this.element = BuiltinType.elementOf(type);
        this.readOnly = readOnly;
        this.owner = Footprint.ownerOf(region);
        this.position = region.position() + offset;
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
    public RegionSpan slice(long first, long count) {
        Spans.checkRange(this.count, first, count);
        return new RegionSpan(region, offset + first * element.bytes(), count, type, readOnly);
    }

    @Override
    public Span strided(long blocks, long blockCount, long stride) {
        return CompositeSpans.strided(this, blocks, blockCount, stride);
    }

    @Override
    public Span box(long[] shape, long[] start, long[] count) {
        return Boxes.of(this, shape, start, count);
    }

    @Override
    public Span indexed(Blocks blocks) {
        return CompositeSpans.indexed(this, blocks);
    }

    @Override
    public void copyTo(Span target) {
        Spans.copy(this, target);
    }

    @Override
    public Span as(DataType other) {
        if (element == ElementType.BOOLEAN
                && !DataType.BOOLEAN.equals(other)
                && footprint().hasBooleanArray()) {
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
    public boolean overlaps(RegionSpan other) {
        if (owner != other.owner) {
            boolean scattered = region instanceof CompositeRegion || other.region instanceof CompositeRegion;
            return scattered && footprint().meets(other.footprint());
        }
        return Math.max(position, other.position) < Math.min(position + bytes(), other.position + other.bytes());
    }

    /** Whether it starts so many bytes into another. */
    @SuppressWarnings("ReferenceEquality")
    public boolean startsAt(RegionSpan other, long bytesIn) {
        return owner == other.owner && position == other.position + bytesIn;
    }

    public Range range() {
        return new Range(region, offset, bytes());
    }

    Footprint footprint() {
        Footprint known = footprint;
        if (known == null) footprint = known = new Footprint(region, offset, bytes());
        return known;
    }

    /** What keeps this thread from its memory, if anything. */
    @Nullable
    String obstacle() {
        if (region instanceof ArrayRegion) return null;
        if (!region.alive())
            return region.device == null ? "the arena of " + this + " is closed" : this + " has been freed";
        return region.isAccessibleBy(Thread.currentThread())
                ? null
                : "the arena of " + this + " is confined to another thread";
    }

    public long bytesInto(RegionSpan other) {
        return position - other.position;
    }

    @Override
    public String toString() {
        return "Span[" + count + " " + type + (region.device == null ? "" : " on " + region.device) + "]";
    }
}
