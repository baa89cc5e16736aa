package mpi;

/** An object of MPI that the program lets go of. */
public interface Freeable {
    void free() throws MPIException;
}
