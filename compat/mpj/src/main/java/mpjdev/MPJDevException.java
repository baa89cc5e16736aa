package mpjdev;

/** An error of MPJ Express's device layer. Programs may catch it, and Rankwire never throws it. */
public class MPJDevException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MPJDevException() {}

    public MPJDevException(String message) {
        super(message);
    }

    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
