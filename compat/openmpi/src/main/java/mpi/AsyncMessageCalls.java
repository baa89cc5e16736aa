package mpi;

import io.rankwire.Span;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.SendMode;
import java.nio.Buffer;

/** {@link Comm}'s non-blocking and persistent messages. */
abstract class AsyncMessageCalls extends MessageCalls {
    /** Starts {@link #send}. */
    public Request iSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(() ->
                messages().sendAsync(SendMode.STANDARD, items(buf, count, type).span(), dest, tag));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend((Object) buf, count, type, dest, tag);
    }

    /** Prepares a {@link #send} that can be started many times. */
    public Prequest sendInit(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.STANDARD, items(buf, count, type), dest, tag);
    }

    /** For NIO buffers, as in Open MPI. */
    public Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit((Object) buf, count, type, dest, tag);
    }

    /** Starts {@link #bSend}. */
    public Request ibSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(() ->
                messages().sendAsync(SendMode.BUFFERED, items(buf, count, type).span(), dest, tag));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return ibSend((Object) buf, count, type, dest, tag);
    }

    /** Prepares a {@link #bSend} that can be started many times. */
    public Prequest bSendInit(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.BUFFERED, items(buf, count, type), dest, tag);
    }

    /** For NIO buffers, as in Open MPI. */
    public Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return bSendInit((Object) buf, count, type, dest, tag);
    }

    /** Starts {@link #sSend}. */
    public Request isSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(() -> messages()
                .sendAsync(SendMode.SYNCHRONOUS, items(buf, count, type).span(), dest, tag));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request isSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return isSend((Object) buf, count, type, dest, tag);
    }

    /** Prepares a {@link #sSend} that can be started many times. */
    public Prequest sSendInit(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.SYNCHRONOUS, items(buf, count, type), dest, tag);
    }

    /** For NIO buffers, as in Open MPI. */
    public Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sSendInit((Object) buf, count, type, dest, tag);
    }

    /** Starts {@link #rSend}. */
    public Request irSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(() ->
                messages().sendAsync(SendMode.STANDARD, items(buf, count, type).span(), dest, tag));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request irSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return irSend((Object) buf, count, type, dest, tag);
    }

    /** Prepares a {@link #rSend} that can be started many times. */
    public Prequest rSendInit(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.STANDARD, items(buf, count, type), dest, tag);
    }

    /** For NIO buffers, as in Open MPI. */
    public Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return rSendInit((Object) buf, count, type, dest, tag);
    }

    /** Starts {@link #recv}. */
    public Request iRecv(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return start(() -> messages().receiveAsync(items(buf, count, type).span(), source, tag));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return iRecv((Object) buf, count, type, source, tag);
    }

    /** Prepares a {@link #recv} that can be started many times. */
    public Prequest recvInit(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return get(() -> {
            Span span = items(buf, count, type).span();
            messages().checkReceive(source, tag);
            return new Prequest(errors(), () -> messages().receiveAsync(span, source, tag));
        });
    }

    /** For NIO buffers, as in Open MPI. */
    public Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return recvInit((Object) buf, count, type, source, tag);
    }

    private Prequest prepareSend(SendMode mode, Items items, int dest, int tag) throws MPIException {
        return get(() -> {
            Span span = items.span();
            messages().checkSend(dest, tag);
            return new Prequest(errors(), () -> messages().sendAsync(mode, span, dest, tag));
        });
    }
}
