package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;

/** An error of MPI. Its code is its class, one of {@code MPI.ERR_*}. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    public MPIException(String message) {
        super(message);
        errorClass = MPI.ERR_OTHER;
    }

    public MPIException(Throwable cause) {
        super(cause instanceof RuntimeException failure ? Fault.describe(failure) : String.valueOf(cause), cause);
        errorClass = cause instanceof RuntimeException failure ? ErrorClass.of(failure).code : MPI.ERR_OTHER;
    }

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    public int getErrorCode() {
        return errorClass;
    }

    public int getErrorClass() {
        return errorClass;
    }
}
