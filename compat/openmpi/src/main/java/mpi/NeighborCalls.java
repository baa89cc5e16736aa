package mpi;

import java.nio.Buffer;

/** {@link Comm}'s collectives along the edges of its topology. */
abstract class NeighborCalls extends ExchangeCalls {
    /** Sends the same block to each neighbour, and receives one from each. */
    public void neighborAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> topology().allGather(items(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype), false));
    }

    /** Receives blocks of different lengths from the neighbours. */
    public void neighborAllGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> topology()
                .allGather(items(sendbuf, sendcount, sendtype), varied(recvbuf, recvcounts, rdispls, recvtype), false));
    }

    /** Sends each neighbour a block of its own, and receives one from each. */
    public void neighborAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> topology().allToAll(even(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype), false));
    }

    /** Exchanges blocks of different lengths with the neighbours. */
    public void neighborAllToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> topology()
                .allToAll(
                        varied(sendbuf, sendcounts, sdispls, sendtype),
                        varied(recvbuf, recvcounts, rdispls, recvtype),
                        false));
    }

    /** Starts the {@code neighborAllGather} of the same parameters. */
    public Request iNeighborAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() ->
                topology().allGather(items(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype), true));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iNeighborAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return iNeighborAllGather((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts the {@code neighborAllGatherv} of the same parameters. */
    public Request iNeighborAllGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> topology()
                .allGather(items(sendbuf, sendcount, sendtype), varied(recvbuf, recvcounts, rdispls, recvtype), true));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iNeighborAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return iNeighborAllGatherv((Object) sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }

    /** Starts the {@code neighborAllToAll} of the same parameters. */
    public Request iNeighborAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() ->
                topology().allToAll(even(sendbuf, sendcount, sendtype), even(recvbuf, recvcount, recvtype), true));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iNeighborAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return iNeighborAllToAll((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /** Starts the {@code neighborAllToAllv} of the same parameters. */
    public Request iNeighborAllToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> topology()
                .allToAll(
                        varied(sendbuf, sendcounts, sdispls, sendtype),
                        varied(recvbuf, recvcounts, rdispls, recvtype),
                        true));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iNeighborAllToAllv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return iNeighborAllToAllv(
                (Object) sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype);
    }
}
