package io.rankwire;

/**
 * The thread was interrupted while it waited, and its interrupt status is still set. An awaited request is still
 * pending, a blocking send or receive has been withdrawn, and a blocking collective has failed its communicator.
 */
public final class WaitInterruptedException extends RankwireException {
    private static final long serialVersionUID = 1;

    /**
     * Creates the exception.
     *
     * @param message the operation and what became of it
     */
    public WaitInterruptedException(String message) {
        super(message);
    }
}
