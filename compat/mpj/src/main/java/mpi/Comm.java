package mpi;

import static mpi.MPI.get;

import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator. */
public class Comm extends MessageCalls {
    /** The same as {@link #Group()}. */
    public Group group = new Group(null);

    private @Nullable Channel channel;

    Comm() {}

    public int Size() throws MPIException {
        return get(() -> channel().local.size());
    }

    public int Rank() throws MPIException {
        return get(() -> channel().local.rank());
    }

    public Group Group() throws MPIException {
        return new Group(get(() -> channel().local.group()));
    }

    /** {@return {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}} */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        return Group.codeOf(get(() -> channelOf(comm1).compare(channelOf(comm2))));
    }

    public void Free() throws MPIException {
        MPI.run(() -> channel().free());
        channel = null;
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

    /** Always throws, since this dialect has only predefined attributes. */
    public void Attr_delete(int keyval) throws MPIException {
        throw MPI.raise(ErrorClass.KEYVAL.fault("there are only predefined attributes, which cannot be deleted"));
    }

    /** {@return the bytes that so many items take when packed} */
    public int Pack_size(int incount, Datatype type) throws MPIException {
        return get(() -> Math.toIntExact(incount * Datatype.checked(packable(type)).size));
    }

    /** Appends items at a position, and returns the position behind them. */
    public int Pack(Object inbuf, int offset, int incount, Datatype type, mpjbuf.Buffer outbuf, int position)
            throws MPIException {
        return get(() -> Datatype.items(inbuf, offset, incount, packable(type)).pack(outbuf, position));
    }

    /** Takes items from a position, and returns the position behind them. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype type)
            throws MPIException {
        return get(
                () -> Datatype.items(outbuf, offset, outcount, packable(type)).unpack(inbuf, position));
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
        group = new Group(opened.local.group());
    }

    @Override
    final Channel channel() {
        MPI.session();
        if (channel == null) throw ErrorClass.COMM.fault("the communicator has been freed");
        return channel;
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

    private static Datatype packable(Datatype type) {
        if (Datatype.isObjects(type)) throw Fault.notOffered("Packing MPI.OBJECT");
        return type;
    }
}
