package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;

/** An error of MPI. Its code is its class, one of {@code MPI.ERR_*}, or 0 from a public constructor. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    public MPIException(String message) {
        this(MPI.SUCCESS, message);
    }

    public MPIException(Throwable cause) {
        super(cause);
        setStackTrace(cause.getStackTrace());
        errorClass = MPI.SUCCESS;
    }

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    static MPIException of(RuntimeException failure) {
        var error = new MPIException(ErrorClass.of(failure).code, Fault.describe(failure));
        error.initCause(failure);
        return error;
    }

    public int getErrorCode() {
        return errorClass;
    }

    public int getErrorClass() {
        return errorClass;
    }
}
