package mpi;

import io.rankwire.mpi.internal.DistributedGraph;
import io.rankwire.mpi.internal.GeneralGraph;

/** A communicator whose ranks form a graph, which all of them know or which is distributed. */
public final class GraphComm extends Intracomm {
    GraphComm() {}

    @Override
    public GraphComm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public GraphComm dup() throws MPIException {
        return duplicate(new GraphComm(), false);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return duplicate(new GraphComm(), true);
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        GraphComm copy = dup();
        copy.setInfo(info);
        return copy;
    }

    public GraphParms getDims() throws MPIException {
        return get(() -> new GraphParms(graph().index(), graph().edges()));
    }

    public int[] getNeighbors(int rank) throws MPIException {
        return get(() -> graph().neighbours(rank));
    }

    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return new DistGraphNeighbors(get(() -> topology(DistributedGraph.class)));
    }

    /** {@return this rank's number in such a graph, or {@link MPI#UNDEFINED}} */
    public int map(int[] index, int[] edges) throws MPIException {
        return get(() -> GeneralGraph.map(channel(), index, edges));
    }

    private GeneralGraph graph() {
        return topology(GeneralGraph.class);
    }
}
