package io.rankwire;

import io.rankwire.internal.api.comm.RankGraph;
import java.util.List;

/**
 * Directed edges between the ranks of a communicator, and collectives along them. Those are called by all ranks in the
 * same order, and wait only for neighbours. A failure in one fails the graph on all ranks.
 */
public sealed interface Graph extends AutoCloseable permits RankGraph, Grid {
    /**
     * Makes a graph, in which each rank names its own neighbours. It is a collective. A rank may be named several
     * times, and {@link Communicator#NO_RANK} is an edge that moves nothing.
     *
     * @param communicator the ranks
     * @param sources those that send to this rank
     * @param destinations those that it sends to
     * @return the graph
     * @throws CollectiveMismatchException if an edge is named at one end only
     */
    static Graph of(Communicator communicator, int[] sources, int[] destinations) {
        return RankGraph.of(communicator, sources, destinations);
    }

    /** {@return the communicator whose ranks it connects} */
    Communicator communicator();

    /** {@return the ranks that send to this one} */
    List<Integer> sources();

    /** {@return the ranks that this one sends to} */
    List<Integer> destinations();

    /**
     * Sends the same data to each destination.
     *
     * @param mine what to send
     * @param all gets an equal block from each source, in order
     */
    void allGather(Span mine, Span all);

    /**
     * Starts {@link #allGather}.
     *
     * @param mine what to send
     * @param all gets an equal block from each source
     * @return the request
     */
    Request allGatherAsync(Span mine, Span all);

    /**
     * Sends a block to each destination.
     *
     * @param input an equal block for each destination, in order
     * @param output gets an equal block from each source, in order
     */
    void allToAll(Span input, Span output);

    /**
     * Starts {@link #allToAll(Span, Span)}.
     *
     * @param input an equal block for each destination
     * @param output gets an equal block from each source
     * @return the request
     */
    Request allToAllAsync(Span input, Span output);

    /**
     * Sends a span to each destination, such as the faces of a halo. They may differ in count and type.
     *
     * @param outgoing one for each destination
     * @param incoming one for each source, exactly as long as what that sends
     */
    void allToAll(List<? extends Span> outgoing, List<? extends Span> incoming);

    /**
     * Starts {@link #allToAll(List, List)}.
     *
     * @param outgoing one for each destination
     * @param incoming one for each source
     * @return the request
     */
    Request allToAllAsync(List<? extends Span> outgoing, List<? extends Span> incoming);

    /** Frees this rank's part, without waiting. The communicator that it was made on stays open. */
    @Override
    void close();
}
