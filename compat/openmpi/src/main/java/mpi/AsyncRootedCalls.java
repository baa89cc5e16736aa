package mpi;

import java.nio.Buffer;

/** The non-blocking forms of {@link RootedCalls}. */
abstract class AsyncRootedCalls extends RootedCalls {
    /** Starts the {@code barrier} of the same parameters. */
    public Request iBarrier() throws MPIException {
        return start(() -> nonBlocking().barrier());
    }

    /** Starts the {@code bcast} of the same parameters. */
    public Request iBcast(Object buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> nonBlocking().bcast(items(buf, count, type), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return iBcast((Object) buf, count, type, root);
    }

    /** Starts the {@code gather} of the same parameters. */
    public Request iGather(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() ->
                nonBlocking().gather(items(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iGather(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iGather((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts the {@code gather} of the same parameters. */
    public Request iGather(Object buf, int count, Datatype type, int root) throws MPIException {
        return start(() ->
                nonBlocking().gather(isRoot(root) ? null : items(buf, count, type), even(buf, count, type), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return iGather((Object) buf, count, type, root);
    }

    /** Starts the {@code gatherv} of the same parameters. */
    public Request iGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() -> nonBlocking()
                .gather(items(sendbuf, sendcount, sendtype), varied(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iGatherv((Object) sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** Starts the {@code gatherv} of the same parameters. */
    public Request iGatherv(Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return start(() -> nonBlocking().gather(null, varied(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iGatherv(Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return iGatherv((Object) recvbuf, recvcounts, rdispls, recvtype, root);
    }

    /** Starts the {@code gatherv} of the same parameters. */
    public Request iGatherv(Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start(() -> nonBlocking().gather(items(sendbuf, sendcount, sendtype), ONLY_ON_ROOT, root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iGatherv(Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return iGatherv((Object) sendbuf, sendcount, sendtype, root);
    }

    /** Starts the {@code scatter} of the same parameters. */
    public Request iScatter(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() ->
                nonBlocking().scatter(even(sendbuf, sendcount, sendtype), items(recvbuf, recvcount, recvtype), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScatter(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iScatter((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts the {@code scatter} of the same parameters. */
    public Request iScatter(Object buf, int count, Datatype type, int root) throws MPIException {
        return start(() ->
                nonBlocking().scatter(even(buf, count, type), isRoot(root) ? null : items(buf, count, type), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return iScatter((Object) buf, count, type, root);
    }

    /** Starts the {@code scatterv} of the same parameters. */
    public Request iScatterv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() -> nonBlocking()
                .scatter(varied(sendbuf, sendcounts, sdispls, sendtype), items(recvbuf, recvcount, recvtype), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScatterv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iScatterv((Object) sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts the {@code scatterv} of the same parameters. */
    public Request iScatterv(Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return start(() -> nonBlocking().scatter(varied(sendbuf, sendcounts, sdispls, sendtype), null, root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScatterv(Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return iScatterv((Object) sendbuf, sendcounts, sdispls, sendtype, root);
    }

    /** Starts the {@code scatterv} of the same parameters. */
    public Request iScatterv(Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(() -> nonBlocking().scatter(ONLY_ON_ROOT, items(recvbuf, recvcount, recvtype), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScatterv(Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return iScatterv((Object) recvbuf, recvcount, recvtype, root);
    }
}
