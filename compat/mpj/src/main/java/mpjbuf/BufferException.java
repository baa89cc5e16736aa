package mpjbuf;

/** What MPJ Express's buffers declare, so programs catch it. Rankwire's never throw it. */
public class BufferException extends Exception {
    private static final long serialVersionUID = 1;

    public BufferException() {}

    public BufferException(String message) {
        super(message);
    }

    public BufferException(String message, Throwable cause) {
        super(message, cause);
    }
}
