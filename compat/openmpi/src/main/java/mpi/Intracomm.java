package mpi;

import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.DistributedGraph;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.GeneralGraph;

/** A communicator within one group. Topologies keep the order of the ranks, whatever {@code reorder} says. */
public class Intracomm extends ProcessCalls {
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
}
