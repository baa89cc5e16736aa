package mpi;

import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.RequestHandle;
import java.util.function.Supplier;

/** A send or receive that can be started many times. */
public final class Prequest extends Request {
    Prequest(Errors errors, Supplier<Pending> starter) {
        super(errors, RequestHandle.persistent(Dialect.OPEN_MPI, starter));
    }

    public void start() throws MPIException {
        errors.run(handle::start);
    }

    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) request.start();
    }
}
