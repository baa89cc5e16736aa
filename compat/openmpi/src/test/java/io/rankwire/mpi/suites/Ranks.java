package io.rankwire.mpi.suites;

import io.rankwire.Rankwire;
import io.rankwire.mpi.internal.Suite;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** What the suites have in common. */
abstract class Ranks extends Suite {
    static final Datatype INT = MPI.INT;

    final Intracomm world = MPI.COMM_WORLD;
    final int rank = Rankwire.join().world().rank();
    final int size = Rankwire.join().world().size();
    final int last = size - 1;
    final int next = (rank + 1) % size;
    final int previous = (rank + last) % size;

    // Row i of a square starts with i times the number i.
    final int[] counts = table(size, i -> i);
    final int[] displs = table(size, i -> i * size);
    final int[] triangle = table(size * size, i -> i % size < i / size ? i / size : 0);

    static IntBuffer nio(int... array) {
        return IntBuffer.wrap(array);
    }

    static MPIException fails(int errorClass, Action action) {
        MPIException error = thrown(MPIException.class, action);
        if (error.getErrorClass() != errorClass || error.getErrorCode() != errorClass)
            throw new AssertionError("expected class " + errorClass, error);
        return error;
    }

    static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    static void isStatus(Status status, int source, int tag, int count) throws MPIException {
        same(
                ints(status.getSource(), status.getTag(), status.getCount(INT), status.getError()),
                ints(source, tag, count, MPI.SUCCESS));
    }
}
