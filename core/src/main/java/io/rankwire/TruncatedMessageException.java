package io.rankwire;

/** A message was longer than its receive. The span holds the part that fitted, and the communicator is still usable. */
public final class TruncatedMessageException extends RankwireException {
    private static final long serialVersionUID = 1;

    /**
     * Creates the exception.
     *
     * @param message the operation and both sizes
     */
    public TruncatedMessageException(String message) {
        super(message);
    }
}
