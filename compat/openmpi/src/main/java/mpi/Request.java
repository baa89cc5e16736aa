package mpi;

import io.rankwire.RankFailedException;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.RequestHandle;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation that has been started. Once a wait or a test has seen it done, the request is null or inactive. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public class Request implements Freeable {
    final Errors errors;
    final RequestHandle handle;

    Request(Errors errors, RequestHandle handle) {
        this.errors = errors;
        this.handle = handle;
    }

    Request(Errors errors, Pending pending) {
        this(errors, new RequestHandle(Dialect.OPEN_MPI, pending));
    }

    /** Lets go of the request. Its operation goes on. A null request stays as it is. */
    @Override
    public void free() throws MPIException {
        if (!isNull()) errors.run(handle::free);
    }

    /** Withdraws an unmatched message. The status of the next wait tells whether it did. */
    public final void cancel() throws MPIException {
        errors.run(handle::cancel);
    }

    public final boolean isNull() {
        return handle.isNull();
    }

    public final Status waitStatus() throws MPIException {
        return new Status(errors.get(handle::await));
    }

    public final void waitFor() throws MPIException {
        errors.run(handle::await);
    }

    /** {@return the status, or null if it is not done} */
    public final @Nullable Status testStatus() throws MPIException {
        return errors.get(handle::isDone) ? waitStatus() : null;
    }

    /** {@return as {@link #testStatus()}, but the request stays active} */
    public final @Nullable Status getStatus() throws MPIException {
        return errors.get(handle::isDone) ? new Status(errors.get(handle::peek)) : null;
    }

    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /** {@return the status of one that is done; its index is {@link MPI#UNDEFINED} if none is active} */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        Status[] done = complete(requests, true, 1);
        return done == null ? noneActive() : done[0];
    }

    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).index;
    }

    /** {@return as {@link #waitAnyStatus}, or null if that would wait} */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        Status[] done = complete(requests, false, 1);
        return done == null ? noneActive() : done.length == 0 ? null : done[0];
    }

    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.index;
    }

    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        Status[] statuses = new Status[handles(requests).size()];
        for (int i = 0; i < statuses.length; i++) statuses[i] = statusAt(requests, i, true);
        return statuses;
    }

    public static void waitAll(Request[] requests) throws MPIException {
        waitAllStatus(requests);
    }

    /** {@return all statuses, or null and no change if one is not done} */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        List<RequestHandle> handles = handles(requests);
        return Errors.WORLD.get(() -> RequestHandle.allDone(handles)) ? waitAllStatus(requests) : null;
    }

    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** {@return the statuses of all that are done, once one is; null if none is active} */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return complete(requests, true, Integer.MAX_VALUE);
    }

    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indexes(waitSomeStatus(requests));
    }

    /** {@return the statuses of all that are done; null if none is active} */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return complete(requests, false, Integer.MAX_VALUE);
    }

    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indexes(testSomeStatus(requests));
    }

    private static Status @Nullable [] complete(Request[] requests, boolean wait, int limit) throws MPIException {
        List<RequestHandle> handles = handles(requests);
        if (!RequestHandle.anyActive(handles)) return null;
        int[] done = Errors.WORLD.get(() -> RequestHandle.done(handles, wait, limit));
        Status[] statuses = new Status[done.length];
        for (int i = 0; i < done.length; i++) {
            statuses[i] = statusAt(requests, done[i], limit > 1);
            statuses[i].index = done[i];
        }
        return statuses;
    }

    private static Status statusAt(Request[] requests, int index, boolean several) throws MPIException {
        Request request = orNull(requests[index]);
        return new Status(request.errors.get(() -> {
            try {
                return request.handle.await();
            } catch (RuntimeException e) {
                if (!several || e instanceof RankFailedException) throw e;
                throw ErrorClass.IN_STATUS.fault("request " + index + " has failed with " + Fault.describe(e));
            }
        }));
    }

    private static Status noneActive() {
        var status = new Status(Dialect.OPEN_MPI.empty(false));
        status.index = MPI.UNDEFINED;
        return status;
    }

    private static int @Nullable [] indexes(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
    }

    private static List<RequestHandle> handles(Request[] requests) throws MPIException {
        return Errors.WORLD.get(() ->
                Arrays.stream(requests).map(request -> orNull(request).handle).toList());
    }

    private static Request orNull(@Nullable Request request) {
        return request == null ? MPI.REQUEST_NULL : request;
    }
}
