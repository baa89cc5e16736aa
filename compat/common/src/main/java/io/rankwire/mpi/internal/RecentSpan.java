package io.rankwire.mpi.internal;

import io.rankwire.Span;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The span of the last blocking send or receive. Programs use one buffer again and again, and to make its span takes a
 * fifth of a short message's time. Any thread may use it: an entry is immutable.
 */
final class RecentSpan {
    /** A longer buffer is not kept from the garbage collector. */
    private static final int MAX_BUFFER_BYTES = 64 << 10;

    private record Entry(@Nullable Object buffer, long offsetBytes, long count, Layout layout, Span span) {}

    private final BiFunction<Items, Span, Span> maker;
    private @Nullable Entry last;

    RecentSpan(BiFunction<Items, Span, Span> maker) {
        this.maker = maker;
    }

    @SuppressWarnings("ReferenceEquality") // Buffers compare their contents.
    Span of(Items items) {
        Entry entry = last;
        Layout layout = items.layout();
        if (entry != null
                && entry.buffer == items.buffer()
                && entry.offsetBytes == items.offsetBytes()
                && entry.count == items.count()
                && entry.layout == layout) return entry.span;
        return make(items.buffer(), items.offsetBytes(), items.count(), items.type());
    }

    /** Takes the items apart, so that the compiler need not allocate them for a hit. */
    private Span make(@Nullable Object buffer, long offsetBytes, long count, TypeHandle type) {
        var items = new Items(buffer, offsetBytes, count, type);
        Span memory = Memory.of(buffer);
        Span span = maker.apply(items, memory);
        if (memory.bytes() <= MAX_BUFFER_BYTES) last = new Entry(buffer, offsetBytes, count, items.layout(), span);
        return span;
    }
}
