package mpi;

import io.rankwire.Span;
import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.Collectives;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.DistributedGraph;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.GeneralGraph;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Later;
import io.rankwire.mpi.internal.Messages;
import io.rankwire.mpi.internal.Parts;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.Reduction;
import io.rankwire.mpi.internal.SendMode;
import io.rankwire.mpi.internal.Topology;
import io.rankwire.mpi.internal.TypeHandle;
import java.nio.Buffer;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator. Where MPI would give {@code MPI_COMM_NULL}, a rank gets one that {@link #isNull()}. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public class Comm implements Freeable, Cloneable {
    static final Parts ONLY_ON_ROOT =
            Parts.varied(new Items(null, 0, 0, TypeHandle.predefined(null)), new int[0], new int[0]);

    final Attributes attributes = new Attributes(Comm.class);

    private @Nullable Channel channel;
    private @Nullable Supplier<Channel> comingChannel;
    private Errors errors = Errors.WORLD;

    /** For {@link Intracomm#splitType}: the ranks of one host. */
    public static final int TYPE_SHARED = 0;

    private Map<String, String> hints = Map.of();
    private @Nullable Request request;

    Comm() {}

    /** Does as {@link #dup()}, and throws unchecked. */
    @Override
    public Comm clone() {
        return Errors.unchecked(this::dup);
    }

    /** Makes a communicator of the same ranks, topology and attributes, with a message space of its own. */
    public Comm dup() throws MPIException {
        return duplicate(new Comm(), false);
    }

    /** Starts {@link #dup()}. The result's {@link #getRequest()} tells when it is ready. */
    public Comm iDup() throws MPIException {
        return duplicate(new Comm(), true);
    }

    /** Does as {@link #dup()}, with other hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        Comm copy = dup();
        copy.setInfo(info);
        return copy;
    }

    /** {@return the request of the {@link #iDup()} that made it, or null} */
    public final @Nullable Request getRequest() {
        return request;
    }

    public final int getSize() throws MPIException {
        return get(() -> channel().local.size());
    }

    public final int getRank() throws MPIException {
        return get(() -> channel().local.rank());
    }

    /** {@return {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}} */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        return Errors.WORLD.get(() -> comm1.channel().compare(comm2.channel()).ordinal());
    }

    @Override
    public final void free() throws MPIException {
        run(() -> channel().free());
        attributes.clear();
        open(null, Errors.WORLD, "");
    }

    public final boolean isNull() {
        return !isOpen();
    }

    public final void setInfo(Info info) throws MPIException {
        run(this::channel);
        hints = Info.hints(info);
    }

    public final Info getInfo() throws MPIException {
        run(this::channel);
        return new Info(hints);
    }

    /** Waits for all its ranks, and frees it. */
    public final void disconnect() throws MPIException {
        barrier();
        free();
    }

    public final Group getGroup() throws MPIException {
        return new Group(get(() -> channel().local.group()));
    }

    public final boolean isInter() throws MPIException {
        return get(() -> channel().isInter());
    }

    /** Connects the ranks of {@code localComm} to another group. The two leaders meet on this communicator. */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        return localComm.derive(
                new Intercomm(), () -> localComm.channel().connect(localLeader, this::channel, remoteLeader, tag));
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey(Comm.class);
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(Comm.class, keyval);
    }

    public final void setAttr(int keyval, Object value) throws MPIException {
        run(() -> attributes().set(keyval, value));
    }

    /** {@return the value, or null} */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        run(this::channel);
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> MPI.connections().application;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> MPI.COMM_WORLD.getSize();
            default -> get(() -> attributes.get(keyval));
        };
    }

    public final void deleteAttr(int keyval) throws MPIException {
        run(() -> attributes().delete(keyval));
    }

    /** {@return {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}} */
    public final int getTopology() throws MPIException {
        return get(() -> switch (channel().topology) {
            case null -> MPI.UNDEFINED;
            case Cartesian _ -> MPI.CART;
            case GeneralGraph _ -> MPI.GRAPH;
            case DistributedGraph _ -> MPI.DIST_GRAPH;
        });
    }

    /** Ends the whole job, with the code as its exit status. */
    public final void abort(int errorcode) throws MPIException {
        run(() -> MPI.session().abort(errorcode, "the program called abort(" + errorcode + ")"));
    }

    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        run(this::channel);
        errors().set(errhandler);
    }

    public final Errhandler getErrhandler() throws MPIException {
        run(this::channel);
        return errors().handler;
    }

    /** Ends the job as a failed call would, unless the handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        run(this::channel);
        errors().call(errorCode);
    }

    /** Combines the items of one buffer into those of another, without communication. */
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        Items result = items(inOutBuf, count, type);
        Errors.WORLD.run(() -> Reduction.of(Op.of(op, type), result.layout())
                .fold(items(inBuf, count, type).span(), result.span()));
    }

    public final void setName(String name) throws MPIException {
        run(() -> attributes().rename(name));
    }

    public final String getName() throws MPIException {
        return get(() -> attributes().name);
    }

    final <C extends Comm> C duplicate(C child, boolean async) throws MPIException {
        Comm copy = child;
        if (async) {
            Later<Channel> coming = get(() -> channel().dupAsync());
            copy.openLater(coming::await, errors().copy());
            copy.request = new Request(errors(), coming.pending(_ -> null));
        } else {
            derive(copy, () -> channel().dup());
        }
        copy.attributes.inherit(attributes);
        copy.hints = hints;
        return child;
    }

    private Attributes attributes() {
        channel();
        return attributes;
    }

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
            return new Status(messages().receive(buf, 0, count, Datatype.of(type), source, tag));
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
            messages().send(mode, buf, 0, count, Datatype.of(type), dest, tag);
        } catch (RuntimeException e) {
            throw errors().raise(e);
        }
    }

    /** Starts {@link #send}. */
    public Request iSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(() -> messages().sendAsync(SendMode.STANDARD, items(buf, count, type), dest, tag));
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
        return start(() -> messages().sendAsync(SendMode.BUFFERED, items(buf, count, type), dest, tag));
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
        return start(() -> messages().sendAsync(SendMode.SYNCHRONOUS, items(buf, count, type), dest, tag));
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
        return start(() -> messages().sendAsync(SendMode.STANDARD, items(buf, count, type), dest, tag));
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
        return start(() -> messages().receiveAsync(items(buf, count, type), source, tag));
    }

    /** For NIO buffers, as in Open MPI. */
    public Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return iRecv((Object) buf, count, type, source, tag);
    }

    /** Prepares a {@link #recv} that can be started many times. */
    public Prequest recvInit(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return get(() -> {
            Items items = items(buf, count, type).kept();
            var _ = items.asTarget().span();
            messages().checkReceive(source, tag);
            return new Prequest(errors(), () -> messages().receiveAsync(items, source, tag));
        });
    }

    /** For NIO buffers, as in Open MPI. */
    public Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return recvInit((Object) buf, count, type, source, tag);
    }

    private Prequest prepareSend(SendMode mode, Items items, int dest, int tag) throws MPIException {
        return get(() -> {
            Span span = items.sentTo(dest, Dialect.OPEN_MPI).span();
            messages().checkSend(dest, tag);
            return new Prequest(errors(), () -> messages().sendAsync(mode, span, dest, tag));
        });
    }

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

    final void open(@Nullable Channel opened, Errors handler, String name) {
        channel = opened;
        comingChannel = null;
        errors = opened == null ? Errors.WORLD : handler;
        attributes.name = name;
    }

    final void openLater(Supplier<Channel> coming, Errors handler) {
        comingChannel = coming;
        errors = handler;
    }

    /** Makes a new communicator, which gets this one's error handler. It is null if there is no channel for this rank. */
    final <C extends Comm> C derive(C child, Supplier<@Nullable Channel> maker) throws MPIException {
        child.open(get(maker), errors.copy(), "");
        return child;
    }

    final boolean isOpen() {
        return channel != null || comingChannel != null;
    }

    final Channel channel() {
        if (channel != null) return channel;
        MPI.session();
        if (comingChannel == null) throw ErrorClass.COMM.fault("the communicator is null, or has been freed");
        channel = comingChannel.get();
        return channel;
    }

    final Errors errors() {
        return errors;
    }

    final Messages messages() {
        return channel().messages;
    }

    final Collectives blocking() {
        return channel().collectives(false);
    }

    final Collectives nonBlocking() {
        return channel().collectives(true);
    }

    final Topology topology() {
        return topology(Topology.class);
    }

    final <T extends Topology> T topology(Class<T> kind) {
        Topology topology = channel().topology;
        if (topology == null || !kind.isInstance(topology))
            throw ErrorClass.TOPOLOGY.fault("the communicator has no topology of the kind that this call needs");
        return kind.cast(topology);
    }

    final boolean isRoot(int root) {
        return !channel().isInter() && channel().local.rank() == root;
    }

    final <T extends @Nullable Object> T get(Supplier<T> call) throws MPIException {
        return errors.get(call);
    }

    final void run(Runnable call) throws MPIException {
        errors.run(call);
    }

    final Request start(Supplier<Pending> call) throws MPIException {
        return new Request(errors, get(call));
    }

    static Items items(@Nullable Object buf, int count, Datatype type) {
        return new Items(buf, 0, count, Datatype.of(type));
    }

    static Parts even(Object buf, int count, Datatype type) {
        return Parts.even(items(buf, count, type));
    }

    static Parts varied(Object buf, int[] counts, int[] displs, Datatype type) {
        return Parts.varied(items(buf, 0, type), counts, displs);
    }

    static Parts typed(Object buf, int[] counts, int[] displs, Datatype[] types) {
        return Parts.typed(items(buf, 0, MPI.BYTE), counts, displs, rank -> Datatype.of(types[rank]));
    }
}
