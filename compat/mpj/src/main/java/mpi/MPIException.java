package mpi;

/** An error of MPI, whose message starts with its class, such as {@code MPI_ERR_RANK}. */
public class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MPIException() {}

    public MPIException(String message) {
        super(message);
    }

    public MPIException(Throwable cause) {
        super(cause);
    }

    MPIException(String message, Throwable cause) {
        super(message, cause);
    }
}
