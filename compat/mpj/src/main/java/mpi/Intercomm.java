package mpi;

/** A communicator between two groups, on which ranks name those of the other. */
public final class Intercomm extends Comm {
    Intercomm() {}

    public int Remote_size() throws MPIException {
        return MPI.get(() -> channel().remote().size());
    }

    public Group Remote_group() throws MPIException {
        return new Group(MPI.get(() -> channel().remote()));
    }

    /** Makes one communicator of both groups, with the high one last. */
    public Intracomm Merge(boolean high) throws MPIException {
        return make(new Intracomm(), () -> channel().merge(high));
    }
}
