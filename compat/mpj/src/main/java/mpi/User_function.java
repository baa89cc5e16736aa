package mpi;

/** The function of a program's own {@link Op}. It may run on any thread. */
public abstract class User_function {
    public User_function() {}

    /** Replaces each item of {@code inoutvec} with its combination with that of {@code invec}, which is from the lower ranks. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
