package mpi;

/** What an error does: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT} or {@link MPI#ERRORS_RETURN}. */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler();
    static final Errhandler ABORT = new Errhandler();
    static final Errhandler RETURN = new Errhandler();

    private Errhandler() {}
}
