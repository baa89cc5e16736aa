package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.mpi.internal.GeneralGraph;

/** A communicator whose ranks form a graph. */
public final class Graphcomm extends Intracomm {
    Graphcomm() {}

    public GraphParms Get() throws MPIException {
        var parms = new GraphParms();
        parms.index = MPI.get(() -> graph().index());
        parms.edges = graph().edges();
        return parms;
    }

    public int[] Neighbours(int rank) throws MPIException {
        return MPI.get(() -> graph().neighbours(rank));
    }

    /** {@return this rank's number in such a graph, or {@link MPI#UNDEFINED}} */
    public int Map(int[] index, int[] edges) throws MPIException {
        return MPI.get(() -> GeneralGraph.map(channel(), index, edges));
    }

    private GeneralGraph graph() {
        return (GeneralGraph) requireNonNull(channel().topology);
    }
}
