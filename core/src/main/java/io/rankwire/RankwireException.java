package io.rankwire;

import org.jspecify.annotations.Nullable;

/** A failure to communicate. Bad arguments throw {@link IllegalArgumentException} instead, before anything is sent. */
public class RankwireException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates the exception.
     *
     * @param message the operation, the ranks, the values and the remedy
     */
    public RankwireException(String message) {
        super(message);
    }

    /**
     * Creates the exception with a cause.
     *
     * @param message the operation, the ranks, the values and the remedy
     * @param cause what led to it
     */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    public RankwireException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
