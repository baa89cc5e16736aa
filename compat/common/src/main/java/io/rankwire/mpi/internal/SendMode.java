package io.rankwire.mpi.internal;

/** MPI's send modes. A ready send is a standard one. */
public enum SendMode {
    STANDARD,
    BUFFERED,
    SYNCHRONOUS
}
