package mpi;

import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.DistributedGraph;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.GeneralGraph;
import java.nio.Buffer;
import java.util.Arrays;

/** A communicator within one group. Topologies keep the order of the ranks, whatever {@code reorder} says. */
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
        run(() -> Dialect.OPEN_MPI.sendTag(tag));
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

    /** {@return the name of a new port in this process, with which ranks of any job can {@link #connect}} */
    public static String openPort() throws MPIException {
        return Errors.WORLD.get(() -> MPI.connections().openPort());
    }

    public static String openPort(Info info) throws MPIException {
        return openPort();
    }

    public static void closePort(String name) throws MPIException {
        Errors.WORLD.run(() -> MPI.connections().closePort(name));
    }

    /** Lets this job and the user's others find a port by {@link #lookupName}, until this rank ends. */
    public static void publishName(String service, String port) throws MPIException {
        Errors.WORLD.run(() -> MPI.connections().names.publish(service, port));
    }

    public static void publishName(String service, Info info, String port) throws MPIException {
        publishName(service, port);
    }

    public static void unpublishName(String service, String port) throws MPIException {
        Errors.WORLD.run(() -> MPI.connections().names.unpublish(service));
    }

    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    public static String lookupName(String service) throws MPIException {
        return Errors.WORLD.get(() -> MPI.connections().names.lookUp(service));
    }

    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }

    /** Waits for the ranks of one {@link #connect} to a port that the root has opened. */
    public Intercomm accept(String port, int root) throws MPIException {
        return derive(new Intercomm(), () -> MPI.connections().accept(channel(), port, root));
    }

    public Intercomm accept(String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Connects to the ranks that {@link #accept} on a port within ten minutes. */
    public Intercomm connect(String port, int root) throws MPIException {
        return derive(new Intercomm(), () -> MPI.connections().connect(channel(), port, root));
    }

    public Intercomm connect(String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /**
     * Has {@code jrun} start a job of a program that uses this package, and connects to it. The command is {@code java},
     * a main class or a source file. The hints {@code host} and {@code env} say where it runs, and with which variables.
     */
    public Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        return spawnMultiple(
                new String[] {command}, new String[][] {argv}, new int[] {maxprocs}, new Info[] {info}, root, errcodes);
    }

    /** Does as {@link #spawn} with several programs, which make one job. */
    public Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        if (errcodes != null) Arrays.fill(errcodes, MPI.ERR_SPAWN);
        Intercomm children =
                derive(new Intercomm(), () -> MPI.connections().spawn(channel(), commands, argv, maxprocs, info, root));
        if (errcodes != null) Arrays.fill(errcodes, MPI.SUCCESS);
        return children;
    }
}
