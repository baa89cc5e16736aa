package io.rankwire.launcher;

/** The dialects of the {@code mpi} package, of which a class path can have only one. */
public enum Api {
    OPENMPI,
    MPJ
}
