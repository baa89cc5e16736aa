package mpi;

import io.rankwire.mpi.internal.DistributedGraph;

/** The calling rank's edges in a distributed graph. */
public final class DistGraphNeighbors {
    private final DistributedGraph graph;

    DistGraphNeighbors(DistributedGraph graph) {
        this.graph = graph;
    }

    public int getInDegree() {
        return graph.incoming().size();
    }

    public int getOutDegree() {
        return graph.outgoing().size();
    }

    public boolean isWeighted() {
        return graph.weighted();
    }

    public int getSource(int i) {
        return graph.incoming().get(i).rank();
    }

    public int getSourceWeight(int i) {
        return graph.incoming().get(i).weight();
    }

    public int getDestination(int i) {
        return graph.outgoing().get(i).rank();
    }

    public int getDestinationWeight(int i) {
        return graph.outgoing().get(i).weight();
    }
}
