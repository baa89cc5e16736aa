package io.rankwire.mpi.internal;

import static java.util.Objects.requireNonNull;

import io.rankwire.Request;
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

    public static Pending receive(Request request, Dialect dialect) {
        return new Pending(request, status -> dialect.outcome(requireNonNull(status)));
    }

    public @Nullable Outcome await() {
        return finish.apply(request == null ? null : request.await());
    }
}
