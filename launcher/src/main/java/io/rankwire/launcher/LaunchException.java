package io.rankwire.launcher;

/** Ends {@code jrun} with a message for the user, and no stack trace. */
public final class LaunchException extends RuntimeException {
    public static final int FAILURE = 1;
    public static final int WRONG_COMMAND_LINE = 2;

    private static final long serialVersionUID = 1;

    private final int status;

    public LaunchException(int status, String message) {
        super(message);
        this.status = status;
    }

    public static LaunchException usage(String message) {
        return new LaunchException(WRONG_COMMAND_LINE, message);
    }

    public int status() {
        return status;
    }
}
