package mpi;

/** {@link Comm}'s barrier, and its collectives that move data to or from a root. */
abstract class RootedCalls extends AsyncMessageCalls {
    /** Returns once all ranks have called it. */
    public void barrier() throws MPIException {
        run(() -> blocking().barrier());
    }

    /** Copies the root's items to the other ranks. */
    public void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> blocking().bcast(items(buf, count, type), root));
    }

    /** Collects each rank's block on the root. */
    public void gather(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() -> blocking().gather(items(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype), root));
    }

    /** In place: the root's buffer has its own block already, and the others send theirs. */
    public void gather(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> blocking().gather(isRoot(root) ? null : items(buf, count, type), even(buf, count, type), root));
    }

    /** Collects blocks of different lengths on the root. */
    public void gatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() -> blocking()
                .gather(items(sendbuf, sendcount, sendtype), varied(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** In place, on the root. */
    public void gatherv(Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        run(() -> blocking().gather(null, varied(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** On the ranks other than the root. */
    public void gatherv(Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        run(() -> blocking().gather(items(sendbuf, sendcount, sendtype), ONLY_ON_ROOT, root));
    }

    /** Gives each rank its block of the root's buffer. */
    public void scatter(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() -> blocking().scatter(even(sendbuf, sendcount, sendtype), items(recvbuf, recvcount, recvtype), root));
    }

    /** In place: the root sends from its buffer and leaves its own block there, and the others receive. */
    public void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> blocking().scatter(even(buf, count, type), isRoot(root) ? null : items(buf, count, type), root));
    }

    /** Gives out blocks of different lengths. */
    public void scatterv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() -> blocking()
                .scatter(varied(sendbuf, sendcounts, sdispls, sendtype), items(recvbuf, recvcount, recvtype), root));
    }

    /** In place, on the root. */
    public void scatterv(Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        run(() -> blocking().scatter(varied(sendbuf, sendcounts, sdispls, sendtype), null, root));
    }

    /** On the ranks other than the root. */
    public void scatterv(Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        run(() -> blocking().scatter(ONLY_ON_ROOT, items(recvbuf, recvcount, recvtype), root));
    }
}
