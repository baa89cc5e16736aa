package mpi;

import io.rankwire.mpi.internal.Collectives;
import java.nio.Buffer;

/** {@link Comm}'s reductions. */
abstract class ReductionCalls extends NeighborCalls {
    /** Gives the root the combination of all ranks' items. */
    public void reduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root) throws MPIException {
        run(() -> blocking().reduce(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type), root));
    }

    /** In place: the result replaces the root's items. */
    public void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        run(() -> blocking().reduce(null, items(buf, count, type), Op.of(op, type), root));
    }

    /** Gives all ranks the combination of all ranks' items. */
    public void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().allReduce(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type)));
    }

    /** In place: the result replaces the items. */
    public void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().allReduce(null, items(buf, count, type), Op.of(op, type)));
    }

    /** Combines all ranks' items, and gives each rank a block of its own length. */
    public void reduceScatter(Object sendbuf, Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        run(() -> blocking()
                .reduceScatter(
                        items(sendbuf, 0, type),
                        items(recvbuf, 0, type),
                        Collectives.counts(recvcounts),
                        Op.of(op, type)));
    }

    /** In place: the block goes to the start of the buffer. */
    public void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        run(() -> blocking().reduceScatter(null, items(buf, 0, type), Collectives.counts(counts), Op.of(op, type)));
    }

    /** Combines all ranks' items, and gives each rank {@code count} of them. */
    public void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(() -> blocking()
                .reduceScatter(items(sendbuf, count, type), items(recvbuf, count, type), _ -> count, Op.of(op, type)));
    }

    /** In place: the block goes to the start of the buffer. */
    public void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().reduceScatter(null, items(buf, count, type), _ -> count, Op.of(op, type)));
    }

    /** Starts the {@code reduce} of the same parameters. */
    public Request iReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(() ->
                nonBlocking().reduce(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return iReduce((Object) sendbuf, recvbuf, count, type, op, root);
    }

    /** Starts the {@code reduce} of the same parameters. */
    public Request iReduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start(() -> nonBlocking().reduce(null, items(buf, count, type), Op.of(op, type), root));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iReduce(Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return iReduce((Object) buf, count, type, op, root);
    }

    /** Starts the {@code allReduce} of the same parameters. */
    public Request iAllReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() ->
                nonBlocking().allReduce(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return iAllReduce((Object) sendbuf, recvbuf, count, type, op);
    }

    /** Starts the {@code allReduce} of the same parameters. */
    public Request iAllReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> nonBlocking().allReduce(null, items(buf, count, type), Op.of(op, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iAllReduce((Object) buf, count, type, op);
    }

    /** Starts the {@code reduceScatter} of the same parameters. */
    public Request iReduceScatter(Object sendbuf, Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return start(() -> nonBlocking()
                .reduceScatter(
                        items(sendbuf, 0, type),
                        items(recvbuf, 0, type),
                        Collectives.counts(recvcounts),
                        Op.of(op, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return iReduceScatter((Object) sendbuf, recvbuf, recvcounts, type, op);
    }

    /** Starts the {@code reduceScatter} of the same parameters. */
    public Request iReduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start(() ->
                nonBlocking().reduceScatter(null, items(buf, 0, type), Collectives.counts(counts), Op.of(op, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return iReduceScatter((Object) buf, counts, type, op);
    }

    /** Starts the {@code reduceScatterBlock} of the same parameters. */
    public Request iReduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(() -> nonBlocking()
                .reduceScatter(items(sendbuf, count, type), items(recvbuf, count, type), _ -> count, Op.of(op, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iReduceScatterBlock(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return iReduceScatterBlock((Object) sendbuf, recvbuf, count, type, op);
    }

    /** Starts the {@code reduceScatterBlock} of the same parameters. */
    public Request iReduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> nonBlocking().reduceScatter(null, items(buf, count, type), _ -> count, Op.of(op, type)));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iReduceScatterBlock((Object) buf, count, type, op);
    }
}
