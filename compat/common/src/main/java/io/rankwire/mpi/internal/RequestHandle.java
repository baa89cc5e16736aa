package io.rankwire.mpi.internal;

import io.rankwire.Request;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A request's life: active, then null; or, if it is persistent, inactive until it is started again. */
public final class RequestHandle {
    private final Dialect dialect;
    private @Nullable Supplier<Pending> starter;
    private @Nullable Pending active;
    private @Nullable Outcome outcome;

    /** Without an operation it is the null request. */
    public RequestHandle(Dialect dialect, @Nullable Pending active) {
        this.dialect = dialect;
        this.active = active;
    }

    public static RequestHandle persistent(Dialect dialect, Supplier<Pending> starter) {
        var handle = new RequestHandle(dialect, null);
        handle.starter = starter;
        return handle;
    }

    public void start() {
        if (starter == null || active != null)
            throw ErrorClass.REQUEST.fault("the request is active already, or has been freed");
        active = starter.get();
    }

    public boolean isNull() {
        return active == null && starter == null;
    }

    public boolean isActive() {
        return active != null;
    }

    public boolean isDone() {
        Request request = request();
        return request == null || request.isDone();
    }

    /** Waits, and leaves the request active. */
    public Outcome peek() {
        if (active == null) return dialect.empty(false);
        if (outcome == null) outcome = Objects.requireNonNullElseGet(active.await(), () -> dialect.empty(false));
        return outcome;
    }

    public Outcome await() {
        try {
            return peek();
        } finally {
            // An interrupt leaves it pending.
            if (outcome != null || isDone()) {
                active = null;
                outcome = null;
            }
        }
    }

    public void cancel() {
        ErrorClass.REQUEST.require(!isNull(), "a null request cannot be cancelled");
        Request request = request();
        if (request != null && !request.isDone() && request.cancel()) outcome = dialect.empty(true);
    }

    /** The operation goes on. A null request stays as it is. */
    public void free() {
        active = null;
        starter = null;
        outcome = null;
    }

    public static boolean anyActive(List<RequestHandle> handles) {
        return handles.stream().anyMatch(RequestHandle::isActive);
    }

    public static boolean allDone(List<RequestHandle> handles) {
        return handles.stream().allMatch(RequestHandle::isDone);
    }

    /** The indexes of active requests that are done. With {@code wait} there is one, unless none is active. */
    public static int[] done(List<RequestHandle> handles, boolean wait, int limit) {
        while (true) {
            int[] done = IntStream.range(0, handles.size())
                    .filter(i -> handles.get(i).isActive() && handles.get(i).isDone())
                    .limit(limit)
                    .toArray();
            if (done.length > 0 || !wait || !anyActive(handles)) return done;
            Request.awaitAny(handles.stream()
                    .map(RequestHandle::request)
                    .filter(Objects::nonNull)
                    .toList());
        }
    }

    private @Nullable Request request() {
        return active == null ? null : active.request();
    }
}
