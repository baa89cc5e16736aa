package io.rankwire.spi;

/** A transport cannot work here. The job goes on without it if other transports reach every peer. Experimental. */
public final class TransportUnavailableException extends Exception {
    private static final long serialVersionUID = 1;

    /**
     * Creates the exception.
     *
     * @param message the reason and the remedy
     */
    public TransportUnavailableException(String message) {
        super(message);
    }

    /**
     * Creates the exception with a cause.
     *
     * @param message the reason and the remedy
     * @param cause what went wrong
     */
    public TransportUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
