package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.RankFailedException;
import io.rankwire.mpi.internal.Callers;
import io.rankwire.mpi.internal.Session;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The error handler of one communicator, window or file, and the running of calls under it. */
final class Errors {
    /** Also for errors that belong to no communicator. */
    static final Errors WORLD = new Errors();

    volatile Errhandler handler = Errhandler.FATAL;

    interface Checked<T> {
        T get() throws MPIException;
    }

    /** A file's, which does not end the job unless it is told to. */
    static Errors returning() {
        var errors = new Errors();
        errors.handler = Errhandler.RETURN;
        return errors;
    }

    Errors copy() {
        var copy = new Errors();
        copy.handler = handler;
        return copy;
    }

    void set(@Nullable Errhandler other) throws MPIException {
        handler = get(() -> requireNonNull(other, "the error handler is null"));
    }

    <T extends @Nullable Object> T get(Supplier<T> call) throws MPIException {
        try {
            MPI.session();
            return call.get();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    void run(Runnable call) throws MPIException {
        try {
            MPI.session();
            call.run();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    MPIException raise(RuntimeException failure) {
        if (failure instanceof MPI.NotRunning) return new MPIException(String.valueOf(failure.getMessage()));
        // A loss is left to the launcher, which names the rank that failed first and takes its status.
        if (failure instanceof RankFailedException && !handler.equals(Errhandler.RETURN)) throw failure;
        return handle(MPIException.of(failure));
    }

    /** Calls the handler, which under {@code ERRORS_RETURN} does nothing. */
    void call(int errorCode) {
        var _ = handle(new MPIException(errorCode, "the program raised error " + errorCode));
    }

    static <T> T unchecked(Checked<T> call) {
        try {
            return call.get();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private MPIException handle(MPIException error) {
        Session session = MPI.running();
        if (session == null || handler.equals(Errhandler.RETURN)) return error;
        String place = Callers.place(Errors.class);
        session.abort(
                error.getErrorClass(),
                error.getMessage() + ", at " + place + ". To catch this, set the error handler MPI.ERRORS_RETURN");
        return error;
    }
}
