package mpi;

import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.RequestHandle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started many times. */
public final class Prequest extends Request {
    Prequest(Supplier<Pending> starter, @Nullable Layout received) {
        super(RequestHandle.persistent(Dialect.MPJ, starter), received);
    }

    public void Start() throws MPIException {
        MPI.run(handle::start);
    }

    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) request.Start();
    }
}
