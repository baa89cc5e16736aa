package mpi;

import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.DistributedGraph;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;
import io.rankwire.mpi.internal.GeneralGraph;
import java.nio.Buffer;

/** A communicator within one group. Topologies keep the order of the ranks, whatever {@code reorder} says. */
@SuppressWarnings("DoNotCallSuggester") // Calls that are not offered throw, and programs must still compile.
public class Intracomm extends Comm {
    Intracomm() {}

    @Override
    public Intracomm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate(new Intracomm(), false);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return duplicate(new Intracomm(), true);
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        Intracomm copy = dup();
        copy.setInfo(info);
        return copy;
    }

    /** Divides the ranks by colour, and orders each part by key. {@link MPI#UNDEFINED} gives a null communicator. */
    public final Intracomm split(int colour, int key) throws MPIException {
        return derive(new Intracomm(), () -> channel().split(colour, key));
    }

    /** Divides the ranks by host. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return derive(new Intracomm(), () -> {
            ErrorClass.ARG.require(
                    splitType == TYPE_SHARED || splitType == MPI.UNDEFINED,
                    "the type of a split is TYPE_SHARED or UNDEFINED");
            return channel().splitByHost(splitType == TYPE_SHARED, key);
        });
    }

    /** Makes a communicator of a group. Other ranks get a null one. */
    public final Intracomm create(Group group) throws MPIException {
        return derive(new Intracomm(), () -> channel().subset(Group.of(group)));
    }

    /** Does as {@link #create}, and only the group's ranks need call it. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return create(group);
    }

    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return derive(new CartComm(), () -> Cartesian.create(channel(), dims, periods));
    }

    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return derive(new GraphComm(), () -> GeneralGraph.create(channel(), index, edges));
    }

    /** Makes a graph of which any rank may name any edges. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
            throws MPIException {
        return derive(
                new GraphComm(), () -> DistributedGraph.scattered(channel(), sources, degrees, destinations, weights));
    }

    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return derive(
                new GraphComm(), () -> DistributedGraph.scattered(channel(), sources, degrees, destinations, null));
    }

    /** Makes a graph of which each rank names its own edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder)
            throws MPIException {
        return derive(
                new GraphComm(),
                () -> DistributedGraph.adjacent(channel(), sources, sourceWeights, destinations, destWeights));
    }

    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return derive(new GraphComm(), () -> DistributedGraph.adjacent(channel(), sources, null, destinations, null));
    }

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

    /** Not offered. */
    public static String openPort() throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("openPort"));
    }

    /** Not offered. */
    public static String openPort(Info info) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("openPort"));
    }

    /** Not offered. */
    public static void closePort(String name) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("closePort"));
    }

    /** Not offered. */
    public static void publishName(String service, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("publishName"));
    }

    /** Not offered. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("publishName"));
    }

    /** Not offered. */
    public static void unpublishName(String service, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("unpublishName"));
    }

    /** Not offered. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("unpublishName"));
    }

    /** Not offered. */
    public static String lookupName(String service) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("lookupName"));
    }

    /** Not offered. */
    public static String lookupName(String service, Info info) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("lookupName"));
    }

    /** Not offered. */
    public Intercomm accept(String port, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("accept"));
    }

    /** Not offered. */
    public Intercomm accept(String port, Info info, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("accept"));
    }

    /** Not offered. */
    public Intercomm connect(String port, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("connect"));
    }

    /** Not offered. */
    public Intercomm connect(String port, Info info, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("connect"));
    }

    /** Not offered. */
    public Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        throw errors().raise(Fault.notOffered("spawn"));
    }

    /** Not offered. */
    public Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        throw errors().raise(Fault.notOffered("spawnMultiple"));
    }
}
