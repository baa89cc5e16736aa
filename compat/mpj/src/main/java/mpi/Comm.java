package mpi;

import static mpi.Datatype.items;
import static mpi.MPI.get;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.SendMode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public class Comm {
    /** The same as {@link #Group()}. */
    public Group group = new Group(null);

    private @Nullable Channel channel;
    private boolean freed;

    Comm() {}

    public int Size() throws MPIException {
        return get(() -> known().local.size());
    }

    public int Rank() throws MPIException {
        return get(() -> known().local.rank());
    }

    public Group Group() throws MPIException {
        return new Group(get(() -> channel().local.group()));
    }

    /** {@return {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}} */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        return Group.codeOf(get(() -> channelOf(comm1).compare(channelOf(comm2))));
    }

    /** Does nothing to a predefined communicator, or to one that is freed already. */
    public void Free() throws MPIException {
        if (freed || equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) return;
        MPI.run(() -> channel().free());
        freed = true;
    }

    public boolean Test_inter() throws MPIException {
        return get(() -> channel().isInter());
    }

    /** Connects the ranks of {@code localComm} to another group. The two leaders meet on this communicator. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) throws MPIException {
        return make(new Intercomm(), () -> channelOf(localComm).connect(localLeader, this::channel, remoteLeader, tag));
    }

    /** {@return the {@code Integer} under {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}} */
    public Object Attr_get(int keyval) throws MPIException {
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            default -> throw MPI.raise(ErrorClass.KEYVAL.fault("there is no attribute " + keyval));
        };
    }

    /** Does nothing, since this dialect has only predefined attributes. */
    public void Attr_delete(int keyval) throws MPIException {}

    /** {@return the bytes of a buffer that so many items take when packed} Objects take 8 in all. */
    public int Pack_size(int incount, Datatype type) throws MPIException {
        return get(() -> Datatype.isObjects(type)
                ? Packing.INDEX_BYTES
                : Math.toIntExact(incount * Datatype.checked(type).size));
    }

    /** Appends items at a position, and returns the position behind them. */
    public int Pack(Object inbuf, int offset, int incount, Datatype type, mpjbuf.Buffer outbuf, int position)
            throws MPIException {
        return get(() -> Packing.pack(items(inbuf, offset, incount, type), outbuf, position));
    }

    /** Takes items from a position, and returns the position behind them. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype type)
            throws MPIException {
        return get(() -> Packing.unpack(inbuf, position, items(outbuf, offset, outcount, type)));
    }

    /** {@return {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}} */
    public int Topo_test() throws MPIException {
        return get(() -> switch (channel().topology) {
            case null -> MPI.UNDEFINED;
            case Cartesian _ -> MPI.CART;
            default -> MPI.GRAPH;
        });
    }

    /** Ends the whole job, with the code as its exit status. */
    public void Abort(int errorcode) throws MPIException {
        MPI.run(() -> MPI.session().abort(errorcode, "the program called Abort(" + errorcode + ")"));
    }

    /** Makes a communicator of the same class, ranks and topology, with a message space of its own. It is a collective. */
    @Override
    public Object clone() throws MPIException {
        Comm copy = switch (this) {
            case Cartcomm _ -> new Cartcomm();
            case Graphcomm _ -> new Graphcomm();
            case Intercomm _ -> new Intercomm();
            default -> new Intracomm();
        };
        return make(copy, () -> channel().dup());
    }

    final void open(Channel opened) {
        channel = opened;
        freed = false;
        group = new Group(opened.local.group());
    }

    final Channel channel() {
        MPI.session();
        if (channel == null || freed) throw ErrorClass.COMM.fault("the communicator has been freed");
        return channel;
    }

    /** As in MPJ Express, a rank and a size can be asked for after {@code Free} and {@code Finalize}. */
    private Channel known() {
        return channel == null ? channel() : channel;
    }

    static <C extends Comm> C make(C comm, Supplier<Channel> maker) {
        comm.open(get(maker));
        return comm;
    }

    static <C extends Comm> @Nullable C makeOrNull(C comm, Supplier<@Nullable Channel> maker) {
        Channel made = get(maker);
        return made == null ? null : make(comm, () -> made);
    }

    private static Channel channelOf(@Nullable Comm comm) {
        if (comm == null) throw ErrorClass.COMM.fault("the communicator is null");
        return comm.channel();
    }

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
        if (!isPlain(buf, type))
            return Irecv(buf, offset, count, type, source, tag).Wait();
        try {
            Items items = items(buf, offset, count, type);
            return new Status(
                    channel()
                            .messages
                            .receive(items.buffer(), items.offsetBytes(), items.count(), items.type(), source, tag),
                    items.layout());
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
        if (isPlain(sendbuf, sendtype) && isPlain(recvbuf, recvtype)) {
            return get(() ->
                    new Status(channel().messages.sendReceive(out, dest, sendtag, in, source, recvtag), in.layout()));
        }
        Request sending = Isend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
        Request receiving = Irecv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        // A buffer is filled only in the wait, and may be the one that is sent.
        sending.Wait();
        return receiving.Wait();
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

    private static boolean isPlain(Object buffer, Datatype type) {
        return !Datatype.isObjects(type) && !(buffer instanceof mpjbuf.Buffer);
    }

    private void send(SendMode mode, Items items, int dest, int tag) {
        try {
            if (items.layout().basic == Basic.OBJECT || items.buffer() instanceof mpjbuf.Buffer)
                sendAsync(mode, items, dest, tag).await();
            else
                channel()
                        .messages
                        .send(mode, items.buffer(), items.offsetBytes(), items.count(), items.type(), dest, tag);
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
        if (items.buffer() instanceof mpjbuf.Buffer packed) return Packing.send(channel, mode, packed, dest, tag);
        return items.layout().basic == Basic.OBJECT
                ? MPI.objects().send(channel, mode, items, dest, tag)
                : channel.messages.sendAsync(mode, items, dest, tag);
    }

    private Pending receiveAsync(Items items, int source, int tag) {
        Channel channel = channel();
        if (items.buffer() instanceof mpjbuf.Buffer packed) return Packing.receive(channel, packed, source, tag);
        return items.layout().basic == Basic.OBJECT
                ? MPI.objects().receive(channel, items.kept(), source, tag)
                : channel.messages.receiveAsync(items, source, tag);
    }
}
