package mpi;

/** What an error does: {@link MPI#ERRORS_RETURN} or {@link MPI#ERRORS_ARE_FATAL}. */
public final class Errhandler {
    Errhandler() {}
}
