package mpi;

import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.DistributedGraph;
import io.rankwire.mpi.internal.GeneralGraph;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Reduction;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A communicator. Where MPI would give {@code MPI_COMM_NULL}, a rank gets one that {@link #isNull()}. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public class Comm extends ReductionCalls implements Freeable, Cloneable {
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
        return Attributes.createKey();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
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
            case MPI.APPNUM -> 0;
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

    /** Raises an error, as a failed call would. */
    public void callErrhandler(int errorCode) throws MPIException {
        throw errors().raise(errorCode);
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
            Channel.Copy coming = get(() -> channel().dupAsync());
            copy.openLater(coming.result(), errors().copy());
            copy.request = new Request(errors(), coming.pending());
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
}
