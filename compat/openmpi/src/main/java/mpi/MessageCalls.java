package mpi;

import io.rankwire.mpi.internal.SendMode;
import org.jspecify.annotations.Nullable;

/** {@link Comm}'s blocking messages, probes and packing. */
abstract class MessageCalls extends CommState {
    /** Sends a message, and returns once the buffer may be changed. */
    public void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Sends a copy and returns at once, within the room of {@link MPI#attachBuffer}. */
    public void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Sends a message, and returns only once a receive has matched it. */
    public void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Does as {@link #send}. */
    public void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag);
    }

    /** Receives a message of up to {@code count} items. */
    public Status recv(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Status(messages().receive(items(buf, count, type).span(), source, tag));
        } catch (RuntimeException e) {
            throw errors().raise(e);
        }
    }

    /** Sends and receives at the same time. */
    public Status sendRecv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return new Status(get(() -> messages()
                .sendReceive(
                        items(sendbuf, sendcount, sendtype),
                        dest,
                        sendtag,
                        items(recvbuf, recvcount, recvtype),
                        source,
                        recvtag)));
    }

    /** Sends the buffer's items, and receives others in their place. */
    public Status sendRecvReplace(Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits until a message could be received. */
    public Status probe(int source, int tag) throws MPIException {
        return new Status(get(() -> messages().probe(source, tag)));
    }

    /** Does as {@link #probe}, or returns null if no message has come. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return get(() -> messages().tryProbe(source, tag)).map(Status::new).orElse(null);
    }

    /** Appends items at a position, and returns the position behind them. */
    public int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position) throws MPIException {
        return get(() -> items(inbuf, incount, type).pack(outbuf, position));
    }

    /** Takes items from a position, and returns the position behind them. */
    public int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type) throws MPIException {
        return get(() -> items(outbuf, outcount, type).unpack(inbuf, position));
    }

    /** {@return the bytes that so many items take when packed} */
    public int packSize(int incount, Datatype type) throws MPIException {
        return get(() -> Math.toIntExact(incount * Datatype.of(type).layout().size));
    }

    private void send(SendMode mode, Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            messages().send(mode, items(buf, count, type).span(), dest, tag);
        } catch (RuntimeException e) {
            throw errors().raise(e);
        }
    }
}
