package io.rankwire.mpi.internal;

import io.rankwire.RankwireException;
import java.io.UncheckedIOException;

/** A broken rule of MPI, on its way to a dialect's error handling. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    final ErrorClass errorClass;

    Fault(ErrorClass errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    public static Fault notOffered(String feature) {
        return ErrorClass.UNSUPPORTED_OPERATION.fault(
                feature + " is not offered by Rankwire; see its docs/migration.md");
    }

    /** What to tell the user of any failure. */
    public static String describe(RuntimeException failure) {
        boolean plain = failure instanceof Fault
                || failure instanceof RankwireException
                || failure instanceof IllegalArgumentException
                || failure instanceof IllegalStateException;
        Object text =
                failure instanceof UncheckedIOException io ? io.getCause() : plain ? failure.getMessage() : failure;
        return "MPI_ERR_" + ErrorClass.of(failure) + ": " + text;
    }
}
