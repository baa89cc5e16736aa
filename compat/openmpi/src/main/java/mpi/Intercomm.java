package mpi;

/** A communicator between two groups, on which ranks name those of the other. */
public final class Intercomm extends Comm {
    Intercomm() {}

    @Override
    public Intercomm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public Intercomm dup() throws MPIException {
        return duplicate(new Intercomm(), false);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return duplicate(new Intercomm(), true);
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        Intercomm copy = dup();
        copy.setInfo(info);
        return copy;
    }

    public int getRemoteSize() throws MPIException {
        return get(() -> channel().remote().size());
    }

    public Group getRemoteGroup() throws MPIException {
        return new Group(get(() -> channel().remote()));
    }

    /** Makes one communicator of both groups, with the high one last. */
    public Intracomm merge(boolean high) throws MPIException {
        return derive(new Intracomm(), () -> channel().merge(high));
    }

    /** {@return the communicator to the ranks that spawned this job; it is null if none did, or once it is freed} */
    public static Intercomm getParent() throws MPIException {
        return Errors.WORLD.get(() -> MPI.connections().parent());
    }
}
