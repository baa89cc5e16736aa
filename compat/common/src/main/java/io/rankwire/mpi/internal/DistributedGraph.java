package io.rankwire.mpi.internal;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Graph;
import io.rankwire.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A graph of which each rank knows its own edges. The weights of an unweighted one are 1. */
public record DistributedGraph(Graph graph, List<Edge> incoming, List<Edge> outgoing, boolean weighted)
        implements Topology {
    /** An edge's other end, which may be the dialect's number for no rank. */
    public record Edge(int rank, int weight) {}

    public static Channel adjacent(
            Channel parent,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights) {
        return create(
                parent,
                edges(parent, sources, sourceWeights),
                edges(parent, destinations, destinationWeights),
                sourceWeights != null);
    }

    /** Any rank may name any edge, so each is sent to both its ends. */
    public static Channel scattered(
            Channel parent, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        Communicator ranks = parent.local;
        List<Edge> ends = edges(
                parent,
                Arrays.copyOf(
                        destinations,
                        Math.min(
                                destinations.length,
                                Arrays.stream(degrees, 0, sources.length).sum())),
                weights);
        List<List<Edge>> bySource =
                Stream.<List<Edge>>generate(ArrayList::new).limit(ranks.size()).toList();
        List<List<Edge>> byDestination =
                Stream.<List<Edge>>generate(ArrayList::new).limit(ranks.size()).toList();
        int next = 0;
        var _ = Groups.checked(ranks.group(), ends.stream().mapToInt(Edge::rank).toArray());
        var _ = Groups.checked(ranks.group(), sources);
        for (int i = 0; i < sources.length; i++) {
            for (Edge end : ends.subList(next, next + degrees[i])) {
                bySource.get(sources[i]).add(end);
                byDestination.get(end.rank()).add(new Edge(sources[i], end.weight()));
            }
            next += degrees[i];
        }
        return create(parent, deliver(ranks, byDestination), deliver(ranks, bySource), weights != null);
    }

    @Override
    public Topology on(Communicator communicator) {
        return new DistributedGraph(connect(communicator, incoming, outgoing), incoming, outgoing, weighted);
    }

    private static List<Edge> deliver(Communicator ranks, List<List<Edge>> byRank) {
        int[] sent = byRank.stream().mapToInt(edges -> 2 * edges.size()).toArray();
        int[] received = new int[sent.length];
        ranks.allToAll(Span.of(sent), Span.of(received));
        int[] out = byRank.stream()
                .flatMap(List::stream)
                .flatMapToInt(edge -> IntStream.of(edge.rank(), edge.weight()))
                .toArray();
        int[] in = new int[Arrays.stream(received).sum()];
        ranks.allToAll(Span.of(out), Blocks.of(sent), Span.of(in), Blocks.of(received));
        return IntStream.range(0, in.length / 2)
                .mapToObj(i -> new Edge(in[2 * i], in[2 * i + 1]))
                .toList();
    }

    private static List<Edge> edges(Channel parent, int[] ranks, int @Nullable [] weights) {
        for (int rank : ranks) {
            var _ = parent.session.dialect.peer(rank, parent.local.size());
        }
        return IntStream.range(0, ranks.length)
                .mapToObj(i -> new Edge(ranks[i], weights == null ? 1 : weights[i]))
                .toList();
    }

    private static Channel create(Channel parent, List<Edge> incoming, List<Edge> outgoing, boolean weighted) {
        return parent.with(
                new DistributedGraph(connect(parent.local.dup(), incoming, outgoing), incoming, outgoing, weighted));
    }

    private static Graph connect(Communicator communicator, List<Edge> incoming, List<Edge> outgoing) {
        return Graph.of(
                communicator,
                incoming.stream().mapToInt(DistributedGraph::peerOf).toArray(),
                outgoing.stream().mapToInt(DistributedGraph::peerOf).toArray());
    }

    private static int peerOf(Edge edge) {
        return edge.rank() < 0 ? Communicator.NO_RANK : edge.rank();
    }
}
