package io.rankwire;

import io.rankwire.internal.api.codec.ReceivedValue;

/**
 * A value that has arrived.
 *
 * @param <T> its type
 */
public sealed interface Received<T> permits ReceivedValue {
    /**
     * {@return the value}
     *
     * @throws java.util.NoSuchElementException after a receive from {@link Communicator#NO_RANK}
     */
    T value();

    /** {@return the rank that sent it} */
    int source();

    /** {@return the tag that it was sent with} */
    int tag();
}
