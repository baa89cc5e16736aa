package io.rankwire;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Messages from one rank of a {@link Communicator} to another.
 *
 * <p>Tags are from 0. Messages from one sender match in the order sent. A receive of another type than its message
 * throws and consumes it, unless either is {@link DataType#BYTE}. An interrupted blocking call withdraws and throws {@link WaitInterruptedException} if it
 * is unmatched, and otherwise finishes.
 */
public sealed interface PointToPoint permits Communicator, Bridge {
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
     * Receives a message, unless none comes in time. One that has begun to arrive by then is waited for.
     *
     * @param data takes the message
     * @param source a rank, {@link Communicator#ANY_SOURCE} or {@link Communicator#NO_RANK}
     * @param tag a tag or {@link Communicator#ANY_TAG}
     * @param timeout how long to wait
     * @return its source, tag and size
     * @throws WaitTimeoutException if the time runs out; the receive is withdrawn, so a later one gets the message
     */
    Status recv(Span data, int source, int tag, Duration timeout);

    /**
     * Starts {@link #recv(Span, int, int)}.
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

    /**
     * Waits for a message and sets it aside, so that a thread can learn its size and then receive that very one.
     *
     * @param source a rank, or {@link Communicator#ANY_SOURCE}
     * @param tag from 0, or {@link Communicator#ANY_TAG}
     * @return the message
     */
    Message claim(int source, int tag);

    /**
     * Does as {@link #claim}, without waiting.
     *
     * @param source a rank, or {@link Communicator#ANY_SOURCE}
     * @param tag from 0, or {@link Communicator#ANY_TAG}
     * @return the message, if one has come
     */
    Optional<Message> tryClaim(int source, int tag);

    /**
     * Sends a value as one message, whose size the receiver need not know.
     *
     * @param <T> its type
     * @param value not null
     * @param codec the same as the receiver's
     * @param destination a rank
     * @param tag from 0
     */
    <T> void send(T value, Codec<T> codec, int destination, int tag);

    /**
     * Starts {@link #send(Object, Codec, int, int)}.
     *
     * @param <T> its type
     * @param value not null; an array must not change until the request is done
     * @param codec the same as the receiver's
     * @param destination a rank
     * @param tag from 0
     * @return the request
     */
    <T> Request sendAsync(T value, Codec<T> codec, int destination, int tag);

    /**
     * Receives a value. Several threads may do so at once.
     *
     * @param <T> its type
     * @param codec the same as the sender's
     * @param source a rank, or {@link Communicator#ANY_SOURCE}
     * @param tag from 0, or {@link Communicator#ANY_TAG}
     * @return the value, with its source and tag
     */
    <T> Received<T> recv(Codec<T> codec, int source, int tag);

    /**
     * Receives a value, unless none comes in time. One that has begun to arrive by then is waited for.
     *
     * @param <T> its type
     * @param codec the same as the sender's
     * @param source a rank, or {@link Communicator#ANY_SOURCE}
     * @param tag from 0, or {@link Communicator#ANY_TAG}
     * @param timeout how long to wait
     * @return the value, with its source and tag
     * @throws WaitTimeoutException if the time runs out; the receive is withdrawn, so a later one gets the message
     */
    <T> Received<T> recv(Codec<T> codec, int source, int tag, Duration timeout);

    /**
     * Starts {@link #recv(Codec, int, int)}. The value is decoded on a virtual thread of its own, which also runs the
     * future's callbacks. Cancelling the future, or timing it out, withdraws the receive. Once a message has matched, neither
     * has any effect, so no value is lost.
     *
     * @param <T> its type
     * @param codec the same as the sender's
     * @param source a rank, or {@link Communicator#ANY_SOURCE}
     * @param tag from 0, or {@link Communicator#ANY_TAG}
     * @return the future of the value, with its source and tag
     */
    <T> CompletableFuture<Received<T>> recvAsync(Codec<T> codec, int source, int tag);
}
