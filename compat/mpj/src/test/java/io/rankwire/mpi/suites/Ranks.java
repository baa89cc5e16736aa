package io.rankwire.mpi.suites;

import io.rankwire.mpi.internal.Suite;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** What the suites have in common. */
abstract class Ranks extends Suite {
    static final Datatype INT = MPI.INT;
    static final Datatype OBJECT = MPI.OBJECT;

    final Intracomm world = MPI.COMM_WORLD;
    final int rank = world.Rank();
    final int size = world.Size();
    final int last = size - 1;
    final int next = (rank + 1) % size;
    final int previous = (rank + last) % size;

    /** MPJ Express checks little, and has no error classes. */
    static void fails(String text, Action action) {
        if (!comparing) says(thrown(MPIException.class, action), text);
    }

    static Datatype committed(Datatype type) {
        type.Commit();
        return type;
    }

    static void isStatus(Status status, int source, int tag, int count) {
        same(ints(status.source, status.tag, status.Get_count(INT)), ints(source, tag, count));
    }
}
