package io.rankwire.rdma.internal.verbs;

/** A verb was refused. */
public final class VerbsException extends RuntimeException {
    public static final int ENOMEM = 12;
    public static final int EINVAL = 22;
    private static final long serialVersionUID = 1;

    private final int errno;

    public VerbsException(String message, int errno) {
        super(message);
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }
}
