package io.rankwire.mpi.internal;

import io.rankwire.Span;
import org.jspecify.annotations.Nullable;

/**
 * The span of the last blocking send or receive. Programs use one buffer again and again, and to check its items and make its
 * span takes a fifth of a short message's time. Any thread may use it: an entry is immutable.
 *
 * <p>A hit checks and allocates nothing, so that it is also cheap before the optimising compiler has seen it, and after a new
 * kind of buffer has undone that compiler's work.
 */
final class RecentSpan {
    /** A longer buffer is not kept from the garbage collector. */
    private static final int MAX_BUFFER_BYTES = 64 << 10;

    private record Entry(@Nullable Object buffer, long offsetBytes, long count, TypeHandle type, Span span) {}

    private @Nullable Entry last;

    /** Null unless the same items were kept. All that can have changed since is that their datatype is freed. */
    @SuppressWarnings("ReferenceEquality") // Buffers compare their contents.
    @Nullable
    Span find(@Nullable Object buffer, long offsetBytes, long count, TypeHandle type) {
        Entry entry = last;
        return entry != null
                        && entry.buffer == buffer
                        && entry.offsetBytes == offsetBytes
                        && entry.count == count
                        && entry.type == type
                        && !type.isNull()
                ? entry.span
                : null;
    }

    /** The memory is all of the items' buffer. */
    void keep(Items items, Span memory, Span span) {
        if (memory.bytes() <= MAX_BUFFER_BYTES)
            last = new Entry(items.buffer(), items.offsetBytes(), items.count(), items.type(), span);
    }
}
