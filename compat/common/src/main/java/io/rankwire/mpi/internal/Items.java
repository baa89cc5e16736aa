package io.rankwire.mpi.internal;

import io.rankwire.Span;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A call's buffer, count and datatype. They are checked only when used, since MPI lets many be anything on some ranks. */
public record Items(@Nullable Object buffer, long offsetBytes, long count, TypeHandle type) {
    static void checkCount(long count) {
        if (count < 0) throw ErrorClass.COUNT.fault("the count is " + count + "; it must be from 0");
    }

    public Layout layout() {
        checkCount(count);
        return type.committed();
    }

    public Span span() {
        return spanIn(Memory.of(buffer));
    }

    /** As {@link #span()}, given all of the buffer. Items before the start of a slice lie in what it was cut from. */
    Span spanIn(Span memory) {
        Layout layout = layout();
        if (offsetBytes + layout.start(count) >= 0 || !(buffer instanceof Buffer slice))
            return layout.select(memory, offsetBytes, count);
        Slices.Origin origin = Slices.originOf(slice);
        return layout.select(Memory.of(origin.whole()), origin.offsetBytes() + offsetBytes, count);
    }

    /**
     * For a receive, no more items than lie within so many bytes. Its count may promise more room than the buffer has, which
     * is harmless until such a message comes, and that is then truncated.
     */
    public Items within(long availableBytes) {
        Layout layout = layout();
        if (buffer == null || layout.extent <= 0 || offsetBytes < 0 || offsetBytes > availableBytes) return this;
        if (offsetBytes + layout.end(count) <= availableBytes) return this;
        long behindFirst = availableBytes - offsetBytes - layout.end(1);
        return withCount(behindFirst < 0 ? 0 : 1 + behindFirst / layout.extent);
    }

    /** For a send to no rank, which reads nothing, and so may name items beyond its buffer. */
    public Items sentTo(int destination, Dialect dialect) {
        var _ = layout();
        return destination == dialect.noRank() && buffer != null ? withCount(0) : this;
    }

    /** As {@link #within} the buffer. */
    public Items asTarget() {
        return within(Memory.of(buffer).bytes());
    }

    /** Whether the items, whose span this is, have a byte twice. MPI forbids a receive into such, but libraries allow it. */
    public boolean overlap(Span span) {
        return layout().mayOverlap(count) && !Memory.isWritable(span);
    }

    /** Copies packed bytes to the first items, in order. */
    public void fill(Span packed) {
        Span span = span();
        if (!overlap(span)) {
            packed.copyTo(span.slice(0, packed.bytes()));
            return;
        }
        TypeHandle bytes = TypeHandle.predefined(Layout.of(Basic.BYTE));
        long[] done = {0};
        layout().visit(count, (offset, length) -> {
            long taken = Math.min(length, packed.bytes() - done[0]);
            packed.slice(done[0], taken).copyTo(new Items(buffer, offsetBytes + offset, taken, bytes).span());
            done[0] += taken;
        });
    }

    public long bytes() {
        return layout().size * count;
    }

    /** The same items, which outlive the freeing of their datatype. */
    public Items kept() {
        return new Items(buffer, offsetBytes, count, TypeHandle.predefined(layout()));
    }

    public Items withCount(long other) {
        return new Items(buffer, offsetBytes, other, type);
    }

    /** As many items again, so many extents further on. */
    public Items skip(long items) {
        return new Items(buffer, offsetBytes + items * layout().extent, count, type);
    }

    /** Copies the items to a position in a buffer, and returns the position behind them. */
    public int pack(Object packed, int position) {
        span().copyTo(placeIn(packed, position));
        return (int) (position + bytes());
    }

    public int unpack(Object packed, int position) {
        fill(placeIn(packed, position));
        return (int) (position + bytes());
    }

    private Span placeIn(Object packed, int position) {
        Span all = Memory.of(packed);
        if (position < 0 || position + bytes() > all.bytes()) {
            throw ErrorClass.TRUNCATE.fault(
                    bytes() + " bytes at position " + position + " do not fit a packed buffer of " + all.bytes());
        }
        return all.slice(position, bytes());
    }
}
