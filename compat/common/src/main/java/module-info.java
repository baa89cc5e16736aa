/** What the two dialects of the {@code mpi} package share. It has no API of its own. */
@SuppressWarnings("module") // The qualified export names modules that are compiled after this one.
module io.rankwire.mpi.common {
    requires static org.jspecify;
    requires transitive io.rankwire;

    exports io.rankwire.mpi.internal to
            io.rankwire.mpi.openmpi,
            io.rankwire.mpi.mpj;
}
