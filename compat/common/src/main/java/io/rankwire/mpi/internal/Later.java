package io.rankwire.mpi.internal;

import io.rankwire.Request;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The result of a call in the background. Its request is done once the call has ended, however that was. */
public record Later<T>(Request ended, Future<T> task) {
    public T await() {
        ended.await();
        if (task.state() != Future.State.FAILED) return task.resultNow();
        if (task.exceptionNow() instanceof RuntimeException failure) throw failure;
        throw (Error) task.exceptionNow();
    }

    public Pending pending(Function<T, @Nullable Outcome> outcome) {
        return new Pending(ended, _ -> outcome.apply(await()));
    }
}
