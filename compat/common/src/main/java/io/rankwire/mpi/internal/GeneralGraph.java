package io.rankwire.mpi.internal;

import io.rankwire.Communicator;
import io.rankwire.Graph;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph that every rank knows all of. */
public final class GeneralGraph implements Topology {
    private final int[] index;
    private final int[] edges;
    private final Graph graph;

    private GeneralGraph(Communicator communicator, int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
        int rank = communicator.rank();
        int[] destinations = neighbours(rank);
        int[] sources = IntStream.range(0, index.length)
                .flatMap(other -> Arrays.stream(neighbours(other))
                        .filter(end -> end == rank)
                        .map(_ -> other))
                .toArray();
        // MPI has neighbour collectives only where each edge has its reverse, and then both orders are the given one.
        boolean symmetric =
                Arrays.equals(sources, Arrays.stream(destinations).sorted().toArray());
        graph = Graph.of(communicator, symmetric ? destinations : sources, destinations);
    }

    /** Null on the ranks that are left over. */
    public static @Nullable Channel create(Channel parent, int[] index, int[] edges) {
        Channel inside = parent.split(Math.min(map(parent, index, edges), 0), 0);
        return inside == null
                ? null
                : inside.with(
                        new GeneralGraph(inside.local, index.clone(), Arrays.copyOf(edges, index[index.length - 1])));
    }

    public static int map(Channel parent, int[] index, int[] edges) {
        int used = 0;
        for (int end : index) {
            ErrorClass.TOPOLOGY.require(
                    end >= used && end <= edges.length, "the index must rise, and stay within the edges");
            used = end;
        }
        ErrorClass.TOPOLOGY.require(
                Arrays.stream(edges, 0, used).allMatch(node -> node >= 0 && node < index.length),
                "an edge leads to no node of the graph");
        return Topology.map(parent, index.length);
    }

    @Override
    public Graph graph() {
        return graph;
    }

    @Override
    public Topology on(Communicator communicator) {
        return new GeneralGraph(communicator, index, edges);
    }

    public int[] index() {
        return index.clone();
    }

    public int[] edges() {
        return edges.clone();
    }

    public int[] neighbours(int rank) {
        if (rank < 0 || rank >= index.length) throw ErrorClass.RANK.fault("the graph has no node " + rank);
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
    }
}
