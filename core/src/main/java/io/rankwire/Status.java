package io.rankwire;

import io.rankwire.internal.api.request.MessageStatus;

/**
 * Describes a message that was received or probed. For any other operation, and for a receive from {@link
 * Communicator#NO_RANK}, the source is {@code NO_RANK}, the tag is {@code ANY_TAG} and the size is 0.
 */
public sealed interface Status permits MessageStatus {
    /** {@return the sender's rank} */
    int source();

    /** {@return the sender's tag} */
    int tag();

    /** {@return the number of elements: of the receiving span's type, or after a probe of the sender's} */
    long count();

    /** {@return the size of the message in bytes} */
    long bytes();
}
