package mpi;

import java.nio.Buffer;

/** {@link Comm}'s collectives in which all ranks send and receive. */
abstract class ExchangeCalls extends AsyncRootedCalls {
    /** Collects each rank's block on all ranks. */
    public void allGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> blocking().allGather(items(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype)));
    }

    /** In place: each rank's buffer has its own block already. */
    public void allGather(Object buf, int count, Datatype type) throws MPIException {
        run(() -> blocking().allGather(null, even(buf, count, type)));
    }

    /** Collects blocks of different lengths on all ranks. */
    public void allGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> blocking()
                .allGather(items(sendbuf, sendcount, sendtype), varied(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** In place: each rank's buffer has its own block already. */
    public void allGatherv(Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype) throws MPIException {
        run(() -> blocking().allGather(null, varied(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends block j of rank i to be block i of rank j. */
    public void allToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> blocking().allToAll(even(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype)));
    }

    /** Exchanges blocks of different lengths. */
    public void allToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> blocking()
                .allToAll(
                        varied(sendbuf, sendcounts, sdispls, sendtype),
                        varied(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Exchanges blocks of different types, whose displacements count bytes. */
    public void allToAllw(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        run(() -> blocking()
                .allToAll(
                        typed(sendbuf, sendcounts, sdispls, sendtypes),
                        typed(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** For NIO buffers, as in Open MPI. */
    public void allToAllw(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw((Object) sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }

    /** Starts the {@code allGather} of the same parameters. */
    public Request iAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(
                () -> nonBlocking().allGather(items(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return iAllGather((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts the {@code allGather} of the same parameters. */
    public Request iAllGather(Object buf, int count, Datatype type) throws MPIException {
        return start(() -> nonBlocking().allGather(null, even(buf, count, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
        return iAllGather((Object) buf, count, type);
    }

    /** Starts the {@code allGatherv} of the same parameters. */
    public Request iAllGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> nonBlocking()
                .allGather(items(sendbuf, sendcount, sendtype), varied(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return iAllGatherv((Object) sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts the {@code allGatherv} of the same parameters. */
    public Request iAllGatherv(Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype) throws MPIException {
        return start(() -> nonBlocking().allGather(null, varied(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllGatherv(Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype) throws MPIException {
        return iAllGatherv((Object) recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts the {@code allToAll} of the same parameters. */
    public Request iAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(
                () -> nonBlocking().allToAll(even(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return iAllToAll((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts the {@code allToAllv} of the same parameters. */
    public Request iAllToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> nonBlocking()
                .allToAll(
                        varied(sendbuf, sendcounts, sdispls, sendtype),
                        varied(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllToAllv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return iAllToAllv((Object) sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts the {@code allToAllw} of the same parameters. */
    public Request iAllToAllw(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(() -> nonBlocking()
                .allToAll(
                        typed(sendbuf, sendcounts, sdispls, sendtypes),
                        typed(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllToAllw(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return iAllToAllw((Object) sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes);
    }
}
