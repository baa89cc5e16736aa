package io.rankwire;

import io.rankwire.internal.api.request.ClaimedMessage;

/**
 * A message that {@link PointToPoint#claim} has set aside, so that no other thread can receive it. Receive it once: until
 * then it holds its sender's credit, or its sender.
 */
public sealed interface Message permits ClaimedMessage {
    /** {@return its source, tag and size, counted in the sender's type} */
    Status status();

    /**
     * Receives it.
     *
     * @param data at least as long as the message
     * @return what was received
     */
    Status recv(Span data);

    /**
     * Starts {@link #recv}.
     *
     * @param data at least as long as the message
     * @return the request
     */
    Request recvAsync(Span data);
}
