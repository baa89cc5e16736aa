package io.rankwire;

/** Two ranks differed in a collective, or in its count, type, operation or root. The communicator has failed. */
public final class CollectiveMismatchException extends RankwireException {
    private static final long serialVersionUID = 1;

    /**
     * Creates the exception.
     *
     * @param message both ranks and both values
     */
    public CollectiveMismatchException(String message) {
        super(message);
    }
}
