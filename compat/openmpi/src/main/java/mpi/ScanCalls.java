package mpi;

import java.nio.Buffer;

/** {@link Intracomm}'s prefix reductions. */
abstract class ScanCalls extends Comm {
    /** Gives each rank the combination of the items of the ranks up to its own. */
    public void scan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().scan(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type), true));
    }

    /** In place: the result replaces the items. */
    public void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().scan(null, items(buf, count, type), Op.of(op, type), true));
    }

    /** Gives each rank the combination of the items of the ranks before its own. */
    public void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().scan(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type), false));
    }

    /** In place: the result replaces the items, except on rank 0. */
    public void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> blocking().scan(null, items(buf, count, type), Op.of(op, type), false));
    }

    /** Starts the {@code scan} of the same parameters. */
    public Request iScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() ->
                nonBlocking().scan(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type), true));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return iScan((Object) sendbuf, recvbuf, count, type, op);
    }

    /** Starts the {@code scan} of the same parameters. */
    public Request iScan(Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> nonBlocking().scan(null, items(buf, count, type), Op.of(op, type), true));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iScan((Object) buf, count, type, op);
    }

    /** Starts the {@code exScan} of the same parameters. */
    public Request iExScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() ->
                nonBlocking().scan(items(sendbuf, count, type), items(recvbuf, count, type), Op.of(op, type), false));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return iExScan((Object) sendbuf, recvbuf, count, type, op);
    }

    /** Starts the {@code exScan} of the same parameters. */
    public Request iExScan(Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> nonBlocking().scan(null, items(buf, count, type), Op.of(op, type), false));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iExScan((Object) buf, count, type, op);
    }
}
