package io.rankwire.mpi.internal;

import static java.util.Objects.requireNonNull;

import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been started.
 *
 * @param request absent if it was done at once
 * @param finish run once, on the thread that learns that it is done; it gives the status of a receive
 */
public record Pending(@Nullable Request request, Function<@Nullable Status, @Nullable Outcome> finish) {
    public static final Pending DONE = of(null);

    public static Pending of(@Nullable Request request) {
        return new Pending(request, _ -> null);
    }

    /** Starts a receive into items. */
    public static Pending receive(Items items, Dialect dialect, Function<Span, Request> start) {
        Span span = items.asTarget().span();
        if (!items.overlap(span))
            return new Pending(start.apply(span), status -> dialect.outcome(requireNonNull(status)));
        Span staged = Memory.allocate(span.bytes());
        Items kept = items.kept();
        return new Pending(start.apply(staged), status -> {
            kept.fill(staged.slice(0, requireNonNull(status).bytes()));
            return dialect.outcome(status);
        });
    }

    public @Nullable Outcome await() {
        return finish.apply(request == null ? null : request.await());
    }
}
