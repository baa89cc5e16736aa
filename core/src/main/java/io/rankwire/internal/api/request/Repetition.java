package io.rankwire.internal.api.request;

import io.rankwire.Persistent;
import io.rankwire.Request;
import io.rankwire.internal.api.span.Arguments;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts one request again and again. */
public final class Repetition implements Persistent {
    private final Supplier<? extends Request> call;
    private @Nullable PendingRequest last;

    public Repetition(Supplier<? extends Request> call) {
        this.call = Arguments.required(call, "call");
    }

    @Override
    public Request start() {
        PendingRequest request = last;
        if (request != null && !request.isDone()) throw new IllegalStateException("start: the last run is not done");
        if (request == null || !request.startAgain()) {
            request = (PendingRequest) Arguments.required(call.get(), "request");
            last = request;
        }
        return request;
    }
}
