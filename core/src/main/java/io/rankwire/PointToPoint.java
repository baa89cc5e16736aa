package io.rankwire;

import java.util.Optional;

/**
 * Messages from one rank of a {@link Communicator} to another.
 *
 * <p>Tags are from 0. Messages from one sender match in the order sent. A message is its bytes, so it may be received
 * into a span of another type. An interrupted blocking call withdraws and throws {@link WaitInterruptedException} if it
 * is unmatched, and otherwise finishes.
 */
public sealed interface PointToPoint permits Communicator {
    /**
     * Sends a message, and returns once its span may be changed. A short message is usually gone at once; a long one
     * waits for its receive.
     *
     * @param data the message
     * @param destination a rank or {@link Communicator#NO_RANK}
     * @param tag for the receiver to choose by
     */
    void send(Span data, int destination, int tag);

    /**
     * Starts {@link #send}.
     *
     * @param data the message
     * @param destination a rank or {@link Communicator#NO_RANK}
     * @param tag for the receiver to choose by
     * @return the request
     */
    Request sendAsync(Span data, int destination, int tag);

    /**
     * Sends a message, and returns only once a receive has matched it.
     *
     * @param data the message
     * @param destination a rank or {@link Communicator#NO_RANK}
     * @param tag for the receiver to choose by
     */
    void sendSync(Span data, int destination, int tag);

    /**
     * Starts {@link #sendSync}.
     *
     * @param data the message
     * @param destination a rank or {@link Communicator#NO_RANK}
     * @param tag for the receiver to choose by
     * @return the request
     */
    Request sendSyncAsync(Span data, int destination, int tag);

    /**
     * Receives a message, which may be shorter than the span.
     *
     * @param data takes the message
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag a tag or {@link Communicator#ANY_TAG}
     * @return its source, tag and size
     * @throws TruncatedMessageException if it is longer than the span
     */
    Status recv(Span data, int source, int tag);

    /**
     * Starts {@link #recv}.
     *
     * @param data takes the message
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag a tag or {@link Communicator#ANY_TAG}
     * @return the request
     */
    Request recvAsync(Span data, int source, int tag);

    /**
     * Sends and receives at the same time, so that a ring of such calls cannot deadlock.
     *
     * @param outgoing the message to send
     * @param destination a rank or {@link Communicator#NO_RANK}
     * @param incoming takes the other message, and must not overlap {@code outgoing}
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag of both messages
     * @return the status of the receive
     */
    Status sendRecv(Span outgoing, int destination, Span incoming, int source, int tag);

    /**
     * Starts {@link #sendRecv}.
     *
     * @param outgoing the message to send
     * @param destination a rank or {@link Communicator#NO_RANK}
     * @param incoming takes the other message, and must not overlap {@code outgoing}
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag of both messages
     * @return the request, which cannot be cancelled
     */
    Request sendRecvAsync(Span outgoing, int destination, Span incoming, int source, int tag);

    /**
     * Waits until a message could be received, and leaves it where it is.
     *
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag a tag or {@link Communicator#ANY_TAG}
     * @return its source, tag and size
     */
    Status probe(int source, int tag);

    /**
     * Starts {@link #probe}.
     *
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag a tag or {@link Communicator#ANY_TAG}
     * @return the request
     */
    Request probeAsync(int source, int tag);

    /**
     * Probes without waiting.
     *
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag a tag or {@link Communicator#ANY_TAG}
     * @return the status of a message that could be received now, if there is one
     */
    Optional<Status> tryProbe(int source, int tag);
}
