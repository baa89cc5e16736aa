package mpi;

import static mpi.Datatype.items;
import static mpi.MPI.get;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.SendMode;
import org.jspecify.annotations.Nullable;

/** {@link Comm}'s point-to-point calls. */
abstract class MessageCalls {
    abstract Channel channel();

    /** Sends a message, and returns once the buffer may be changed. */
    public void Send(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, items(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Send}. */
    public Request Isend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(get(() -> sendAsync(SendMode.STANDARD, items(buf, offset, count, type), dest, tag)), null);
    }

    /** Prepares a {@link #Send} that can be started many times. */
    public Prequest Send_init(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, items(buf, offset, count, type), dest, tag);
    }

    /** Sends a copy and returns at once, within the room of {@link MPI#Buffer_attach}. */
    public void Bsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.BUFFERED, items(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Bsend}. */
    public Request Ibsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(get(() -> sendAsync(SendMode.BUFFERED, items(buf, offset, count, type), dest, tag)), null);
    }

    /** Prepares a {@link #Bsend} that can be started many times. */
    public Prequest Bsend_init(Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return prepare(SendMode.BUFFERED, items(buf, offset, count, type), dest, tag);
    }

    /** Sends a message, and returns only once a receive has matched it. */
    public void Ssend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.SYNCHRONOUS, items(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Ssend}. */
    public Request Issend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(
                get(() -> sendAsync(SendMode.SYNCHRONOUS, items(buf, offset, count, type), dest, tag)), null);
    }

    /** Prepares a {@link #Ssend} that can be started many times. */
    public Prequest Ssend_init(Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return prepare(SendMode.SYNCHRONOUS, items(buf, offset, count, type), dest, tag);
    }

    /** Does as {@link #Send}. */
    public void Rsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, items(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Rsend}. */
    public Request Irsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(get(() -> sendAsync(SendMode.STANDARD, items(buf, offset, count, type), dest, tag)), null);
    }

    /** Prepares a {@link #Rsend} that can be started many times. */
    public Prequest Rsend_init(Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return prepare(SendMode.STANDARD, items(buf, offset, count, type), dest, tag);
    }

    /** Receives a message of up to {@code count} items. */
    public Status Recv(Object buf, int offset, int count, Datatype type, int source, int tag) throws MPIException {
        if (Datatype.isObjects(type))
            return Irecv(buf, offset, count, type, source, tag).Wait();
        try {
            Items items = items(buf, offset, count, type);
            return new Status(channel().messages.receive(items.span(), source, tag), items.layout());
        } catch (RuntimeException e) {
            throw MPI.raise(e);
        }
    }

    /** Starts {@link #Recv}. */
    public Request Irecv(Object buf, int offset, int count, Datatype type, int source, int tag) throws MPIException {
        Items items = items(buf, offset, count, type);
        return get(() -> new Request(receiveAsync(items, source, tag), items.layout()));
    }

    /** Prepares a {@link #Recv} that can be started many times. */
    public Prequest Recv_init(Object buf, int offset, int count, Datatype type, int source, int tag)
            throws MPIException {
        return get(() -> {
            Items items = items(buf, offset, count, type).kept();
            channel().messages.checkReceive(source, tag);
            return new Prequest(() -> receiveAsync(items, source, tag), items.layout());
        });
    }

    /** Sends and receives at the same time. */
    public Status Sendrecv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        Items out = items(sendbuf, sendoffset, sendcount, sendtype);
        Items in = items(recvbuf, recvoffset, recvcount, recvtype);
        if (!Datatype.isObjects(sendtype) && !Datatype.isObjects(recvtype)) {
            return get(() ->
                    new Status(channel().messages.sendReceive(out, dest, sendtag, in, source, recvtag), in.layout()));
        }
        Request sending = Isend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
        Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        sending.Wait();
        return status;
    }

    /** Sends the buffer's items, and receives others in their place. */
    public Status Sendrecv_replace(
            Object buf, int offset, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, type, dest, sendtag, buf, offset, count, type, source, recvtag);
    }

    /** Waits until a message could be received. */
    public Status Probe(int source, int tag) throws MPIException {
        return new Status(get(() -> channel().messages.probe(source, tag)), null);
    }

    /** Does as {@link #Probe}, or returns null if no message has come. */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        return get(() -> channel().messages.tryProbe(source, tag))
                .map(outcome -> new Status(outcome, null))
                .orElse(null);
    }

    private void send(SendMode mode, Items items, int dest, int tag) {
        try {
            if (items.layout().basic == Basic.OBJECT)
                sendAsync(mode, items, dest, tag).await();
            else channel().messages.send(mode, items.span(), dest, tag);
        } catch (RuntimeException e) {
            throw MPI.raise(e);
        }
    }

    private Prequest prepare(SendMode mode, Items given, int dest, int tag) {
        return get(() -> {
            Items items = given.kept();
            channel().messages.checkSend(dest, tag);
            return new Prequest(() -> sendAsync(mode, items, dest, tag), null);
        });
    }

    private Pending sendAsync(SendMode mode, Items items, int dest, int tag) {
        Channel channel = channel();
        return items.layout().basic == Basic.OBJECT
                ? MPI.objects().send(channel, mode, items, dest, tag)
                : channel.messages.sendAsync(mode, items.span(), dest, tag);
    }

    private Pending receiveAsync(Items items, int source, int tag) {
        Channel channel = channel();
        return items.layout().basic == Basic.OBJECT
                ? MPI.objects().receive(channel, items.kept(), source, tag)
                : channel.messages.receiveAsync(items.span(), source, tag);
    }
}
