package io.rankwire.mpi.internal;

import io.rankwire.Span;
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
        return layout().select(Memory.of(buffer), offsetBytes, count);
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
        placeIn(packed, position).copyTo(span());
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
