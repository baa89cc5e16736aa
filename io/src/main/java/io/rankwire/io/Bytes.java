package io.rankwire.io;

import io.rankwire.DataType;
import io.rankwire.Span;

/** Spans as runs of bytes. */
final class Bytes {
    private static final Span NONE = Span.of(new byte[0]);

    private Bytes() {}

    /** A view whose elements have one byte each. Throws {@link IllegalArgumentException} if this thread cannot read it. */
    static Span readable(Span span) {
        if (span == null) throw new IllegalArgumentException("the span is null");
        try {
            span.slice(0, 0).copyTo(NONE);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the arena of " + span + " is closed, or confined to another thread", e);
        }
        // A boolean[] has no other view, and needs none.
        return span.type().bytes() == 1 ? span : span.as(DataType.BYTE);
    }

    /** As {@link #readable}, for a span that is to be filled. */
    static Span writable(Span span) {
        Span bytes = readable(span);
        try {
            NONE.copyTo(bytes.slice(0, 0));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the target " + span + " is read-only, or has an element twice", e);
        }
        return bytes;
    }
}
