/** The {@code mpi} package for programs written for Open MPI's Java binding. */
module io.rankwire.mpi.openmpi {
    requires static org.jspecify;
    requires io.rankwire.io;
    requires io.rankwire.mpi.common;

    exports mpi;
}
