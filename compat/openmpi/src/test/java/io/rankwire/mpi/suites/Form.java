package io.rankwire.mpi.suites;

import io.rankwire.mpi.internal.Suite;
import mpi.MPIException;
import mpi.Request;

/** The ways to call a collective. */
enum Form {
    BLOCKING,
    ARRAYS,
    BUFFERS;

    interface Start {
        Request start() throws MPIException;
    }

    void run(Suite.Action blocking, Start onArrays, Start onBuffers) throws Exception {
        if (this == BLOCKING) blocking.run();
        else (this == ARRAYS ? onArrays : onBuffers).start().waitFor();
    }
}
