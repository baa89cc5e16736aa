package io.rankwire.mpi.internal;

import io.rankwire.DataType;
import io.rankwire.Request;
import io.rankwire.Span;
import java.util.function.Supplier;

/**
 * One collective call. Its spans are all of {@code BYTE}, since ranks may describe the same data with different
 * datatypes. Memory that cannot be used as it is goes through a copy.
 */
final class Call {
    private final boolean async;
    private Runnable after = () -> {};

    Call(boolean async) {
        this.async = async;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isShared(Items input, Items output) {
        return input.buffer() == output.buffer();
    }

    Span read(Span span) {
        return span.type().equals(DataType.BYTE) ? span : Memory.copyOf(span);
    }

    /** MPJ Express has no in-place forms, and its programs pass one array twice. */
    Span read(Span span, Items input, Items output) {
        return isShared(input, output) ? Memory.copyOf(span) : read(span);
    }

    Span read(Items input, Items output) {
        return read(input.span(), input, output);
    }

    Span write(Span span) {
        return span.type().equals(DataType.BYTE) ? span : writeLater(span);
    }

    Span write(Items items) {
        Span span = items.span();
        if (!items.overlap(span)) return write(span);
        Span copy = Memory.copyOf(span);
        Items kept = items.kept();
        then(() -> kept.fill(copy));
        return copy;
    }

    /** A copy, which replaces the span's bytes at the end. */
    Span writeLater(Span span) {
        Span copy = Memory.copyOf(span);
        then(() -> copy.copyTo(span));
        return copy;
    }

    /** Adds a step for the end, ahead of those added before. */
    void then(Runnable step) {
        Runnable rest = after;
        after = () -> {
            step.run();
            rest.run();
        };
    }

    Pending run(Runnable blocking, Supplier<Request> nonBlocking) {
        if (async) {
            return new Pending(nonBlocking.get(), _ -> {
                after.run();
                return null;
            });
        }
        blocking.run();
        after.run();
        return Pending.DONE;
    }
}
