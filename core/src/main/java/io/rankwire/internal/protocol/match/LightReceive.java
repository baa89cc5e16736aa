package io.rankwire.internal.protocol.match;

/**
 * An asynchronous receive of a short message that has no {@link Receive} yet, so that a stream costs only its requests.
 *
 * <p>It ends only in the plain way: with the next message, which comes in one frame and fits. Anything else that concerns it,
 * such as a failure, a message that passes it by or a long wait, first has it {@link #expand}ed.
 */
public interface LightReceive {
    /** The most that it may have room for. Longer messages come in several frames. */
    int MAX_BYTES = 32 << 10;

    Context context();

    /** As a rank of the communicator, or {@link Transfer#ANY}. */
    int source();

    /** Or {@link Transfer#ANY}. */
    int tag();

    /** Ends it with a message that it matches. Returns false, and stays as it was, if that is not plain. */
    boolean take(int source, int tag, int label, long address, int bytes);

    /** Makes the receive that stands for it from now on, prepared but not started. */
    Receive expand();
}
