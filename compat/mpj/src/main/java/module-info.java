/** The {@code mpi} package for programs written for MPJ Express. */
module io.rankwire.mpi.mpj {
    requires static org.jspecify;
    requires io.rankwire.mpi.common;

    exports mpi;
    exports mpjbuf;
    exports mpjdev;
}
