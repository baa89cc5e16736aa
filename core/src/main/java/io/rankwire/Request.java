package io.rankwire;

import io.rankwire.internal.api.request.PendingRequest;
import io.rankwire.internal.api.request.Requests;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * An operation that goes on while its caller does something else. Until it is done, the program must not change the
 * spans that it reads, or use those that it writes.
 *
 * <p>Any thread may use a request, unless its memory is in a confined arena: then only that arena's thread may.
 */
public sealed interface Request permits PendingRequest {
    /**
     * Waits until the operation is done. It may be called again, with the same outcome.
     *
     * @return what was received
     * @throws RankwireException if the operation failed
     * @throws WaitInterruptedException if the thread is interrupted; the request stays pending
     * @throws CancellationException if it was cancelled, or its job was closed first
     */
    Status await();

    /**
     * Waits as {@link #await()} does, for a limited time.
     *
     * @param timeout how long
     * @return what was received
     * @throws WaitTimeoutException if the time runs out; the request stays pending
     */
    Status await(Duration timeout);

    /** {@return whether {@link #await()} would return or throw at once} Asking drives progress. */
    boolean isDone();

    /**
     * Withdraws a send, receive or probe that has not been matched. For a send that can take a round trip, which this
     * method waits for. A collective cannot be cancelled.
     *
     * @return whether it is withdrawn; if not, it will finish or has finished in the usual way
     */
    boolean cancel();

    /**
     * Makes a future for the outcome. Its callbacks run on a virtual thread of their own, and may communicate.
     *
     * @return a future; cancelling it does not cancel this request
     * @throws IllegalStateException if the operation's memory is in a confined arena
     */
    CompletableFuture<Status> toFuture();

    /**
     * Waits until all requests are done, or throws as soon as one has failed; the others then stay as they are.
     *
     * @param requests any number
     * @return their statuses, in the same order
     */
    static List<Status> awaitAll(List<? extends Request> requests) {
        return Requests.awaitAll(requests, Long.MAX_VALUE);
    }

    /**
     * Waits as {@link #awaitAll(List)} does, for a limited time.
     *
     * @param requests any number
     * @param timeout how long, for all together
     * @return their statuses, in the same order
     */
    static List<Status> awaitAll(List<? extends Request> requests, Duration timeout) {
        return Requests.awaitAll(requests, Requests.nanosOf(timeout));
    }

    /**
     * Waits until one of the requests is done. Its {@link #await()} then gives its status or its failure.
     *
     * @param requests at least one
     * @return the index of the first that is done
     */
    static int awaitAny(List<? extends Request> requests) {
        return Requests.awaitAny(requests, Long.MAX_VALUE);
    }

    /**
     * Waits as {@link #awaitAny(List)} does, for a limited time.
     *
     * @param requests at least one
     * @param timeout how long
     * @return the index of the first that is done
     */
    static int awaitAny(List<? extends Request> requests, Duration timeout) {
        return Requests.awaitAny(requests, Requests.nanosOf(timeout));
    }
}
