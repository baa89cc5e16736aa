package mpi;

import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.RequestHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An operation that has been started. Once a wait or a test has seen it done, the request is null or inactive. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public class Request {
    final RequestHandle handle;
    private final @Nullable Layout received;

    Request(RequestHandle handle, @Nullable Layout received) {
        this.handle = handle;
        this.received = received;
    }

    Request(Pending pending, @Nullable Layout received) {
        this(new RequestHandle(Dialect.MPJ, pending), received);
    }

    public Status Wait() throws MPIException {
        return new Status(MPI.get(handle::await), received);
    }

    /** {@return the status, or null if it is not done} */
    public @Nullable Status Test() throws MPIException {
        return MPI.get(handle::isDone) ? Wait() : null;
    }

    public boolean Is_null() throws MPIException {
        return handle.isNull();
    }

    /** Withdraws an unmatched message. The status of the next wait tells whether it did. */
    public void Cancel() throws MPIException {
        MPI.run(handle::cancel);
    }

    /** {@return the status of one that is done; its index is {@link MPI#UNDEFINED} if none is active} */
    public static Status Waitany(Request[] requests) throws MPIException {
        Status[] done = complete(requests, true, 1);
        return done == null ? noneActive() : done[0];
    }

    /** {@return as {@link #Waitany}, or null if that would wait} */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        Status[] done = complete(requests, false, 1);
        return done == null ? noneActive() : done.length == 0 ? null : done[0];
    }

    public static Status[] Waitall(Request[] requests) throws MPIException {
        return statuses(requests, IntStream.range(0, requests.length));
    }

    /** {@return all statuses, or null and no change if one is not done} */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return MPI.get(() -> RequestHandle.allDone(handles(requests))) ? Waitall(requests) : null;
    }

    /** {@return the statuses of all that are done, once one is; null if none is active} */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return complete(requests, true, Integer.MAX_VALUE);
    }

    /** {@return the statuses of all that are done; null if none is active} */
    public static Status @Nullable [] Testsome(Request[] requests) throws MPIException {
        return complete(requests, false, Integer.MAX_VALUE);
    }

    private static Status @Nullable [] complete(Request[] requests, boolean wait, int limit) {
        List<RequestHandle> handles = handles(requests);
        if (!RequestHandle.anyActive(handles)) return null;
        return statuses(requests, Arrays.stream(MPI.get(() -> RequestHandle.done(handles, wait, limit))));
    }

    private static Status[] statuses(Request[] requests, IntStream indexes) {
        return indexes.mapToObj(index -> {
                    Status status = orNull(requests[index]).Wait();
                    status.index = index;
                    return status;
                })
                .toArray(Status[]::new);
    }

    private static Status noneActive() {
        var status = new Status();
        status.index = MPI.UNDEFINED;
        return status;
    }

    private static List<RequestHandle> handles(Request[] requests) {
        return Arrays.stream(requests).map(request -> orNull(request).handle).toList();
    }

    private static Request orNull(@Nullable Request request) {
        return request == null ? MPI.REQUEST_NULL : request;
    }
}
