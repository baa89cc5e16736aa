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
    private boolean awaited;

    Request(RequestHandle handle, @Nullable Layout received) {
        this.handle = handle;
        this.received = received;
    }

    Request(Pending pending, @Nullable Layout received) {
        this(new RequestHandle(Dialect.MPJ, pending), received);
    }

    public Status Wait() throws MPIException {
        var status = new Status(MPI.get(handle::await), received);
        awaited = true;
        return status;
    }

    /** {@return the status, or null if it is not done} */
    public @Nullable Status Test() throws MPIException {
        return MPI.get(handle::isDone) ? Wait() : null;
    }

    /** As in MPJ Express, a persistent request is null too between a wait and its next start. */
    public boolean Is_null() throws MPIException {
        return handle.isNull() || (awaited && !handle.isActive());
    }

    /** Withdraws an unmatched message. The status of the next wait tells whether it did. */
    public void Cancel() throws MPIException {
        MPI.run(handle::cancel);
    }

    /** {@return the status of one that is done; its index is {@link MPI#UNDEFINED} if none is active} With no requests it is null. */
    public static @Nullable Status Waitany(Request[] requests) throws MPIException {
        if (requests.length == 0) return null;
        Status[] done = complete(requests, true, 1);
        return done == null ? noneActive() : done[0];
    }

    /** {@return the status of an active one that is done, or null} */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        Status[] done = complete(requests, false, 1);
        return done == null || done.length == 0 ? null : done[0];
    }

    /** {@return a status for each request, and null for each null} */
    public static @Nullable Status[] Waitall(Request[] requests) throws MPIException {
        @Nullable Status[] all = new Status[requests.length];
        for (Status status : statuses(requests, IntStream.range(0, all.length).filter(i -> requests[i] != null)))
            all[status.index] = status;
        return all;
    }

    /** {@return all statuses, or null and no change if one is not done} */
    public static @Nullable Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return MPI.get(() -> RequestHandle.allDone(handles(requests))) ? Waitall(requests) : null;
    }

    /** {@return the statuses of all that are done, once one is; null if none is active} */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return requests.length == 0 ? new Status[0] : complete(requests, true, Integer.MAX_VALUE);
    }

    /** {@return the statuses of all active ones that are done} */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        Status[] done = complete(requests, false, Integer.MAX_VALUE);
        return done == null ? new Status[0] : done;
    }

    private static Status @Nullable [] complete(Request[] requests, boolean wait, int limit) {
        List<RequestHandle> handles = handles(requests);
        if (!RequestHandle.anyActive(handles)) return null;
        return statuses(requests, Arrays.stream(MPI.get(() -> RequestHandle.done(handles, wait, limit))));
    }

    private static Status[] statuses(Request[] requests, IntStream indexes) {
        return indexes.mapToObj(index -> {
                    Status status = requests[index].Wait();
                    status.index = index;
                    return status;
                })
                .toArray(Status[]::new);
    }

    private static Status noneActive() {
        var status = new Status(Dialect.MPJ.empty(false), null);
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
