package io.rankwire;

/** A wait ran out of time. Its request is still pending, and can be awaited again or cancelled. */
public final class WaitTimeoutException extends RankwireException {
    private static final long serialVersionUID = 1;

    /**
     * Creates the exception.
     *
     * @param message the operation and the time
     */
    public WaitTimeoutException(String message) {
        super(message);
    }
}
