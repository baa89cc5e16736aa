package io.rankwire.internal.api.comm;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Graph;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.profile.WholeCall;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.NeighbourRequest;
import io.rankwire.internal.api.request.TransferRequest;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.progress.Observer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** One rank's edges. Their messages have a communicator of their own, and match in the order of the calls. */
public sealed class RankGraph implements Graph permits RankGrid {
    private final RankCommunicator communicator;
    private final RankCommunicator channel;
    private final List<Integer> sources;
    private final List<Integer> destinations;
    private final AtomicInteger exchanges = new AtomicInteger();

    RankGraph(RankCommunicator communicator, String name, int[] sources, int[] destinations) {
        this.communicator = communicator;
        this.sources = Arrays.stream(sources).boxed().toList();
        this.destinations = Arrays.stream(destinations).boxed().toList();
        Steps opening = communicator.calls.steps(Purpose.ofChild(name), 0);
        channel = WholeCall.observe(communicator.member, true, () -> opening.facts(0), () -> open(name, opening));
    }

    private RankCommunicator open(String name, Steps opening) {
        // Each edge is added at one end and taken away at the other.
        int self = communicator.rank();
        long[] sum = new long[1];
        for (int i = 0; i < sources.size(); i++) sum[0] -= hash(sources.get(i), self, incomingTag(i));
        for (int i = 0; i < destinations.size(); i++) sum[0] += hash(self, destinations.get(i), outgoingTag(i));
        opening.exchange(Collective.ALL_REDUCE, Span.of(sum), Span.of(sum), Op.SUM);
        if (sum[0] == 0) return communicator.companion(name);
        throw new CollectiveMismatchException(
                name + " on " + communicator.member.context.name()
                        + ": the ranks describe different edges; each must be a destination at one end and a source at the other");
    }

    public static Graph of(Communicator communicator, int[] sources, int[] destinations) {
        var parent = (RankCommunicator) Arguments.required(communicator, "communicator");
        for (int source : Arguments.required(sources, "list of sources")) {
            if (source != Communicator.NO_RANK) parent.member.arguments.rank("graph", "source", source);
        }
        for (int destination : Arguments.required(destinations, "list of destinations")) {
            parent.member.arguments.destination("graph", destination, 0);
        }
        return new RankGraph(parent, "graph", sources, destinations);
    }

    /** Edges between the same two ranks match in order, unless their tags tell them apart. */
    int outgoingTag(int edge) {
        return 0;
    }

    int incomingTag(int edge) {
        return 0;
    }

    @Override
    public final Communicator communicator() {
        return communicator;
    }

    @Override
    public final List<Integer> sources() {
        return sources;
    }

    @Override
    public final List<Integer> destinations() {
        return destinations;
    }

    @Override
    public final void allGather(Span mine, Span all) {
        finish(startAllGather(mine, all, true));
    }

    @Override
    public final NeighbourRequest allGatherAsync(Span mine, Span all) {
        return startAllGather(mine, all, false);
    }

    @Override
    public final void allToAll(Span input, Span output) {
        allToAll(divide("allToAll", input, destinations.size()), divide("allToAll", output, sources.size()));
    }

    @Override
    public final NeighbourRequest allToAllAsync(Span input, Span output) {
        return allToAllAsync(
                divide("allToAllAsync", input, destinations.size()), divide("allToAllAsync", output, sources.size()));
    }

    @Override
    public final void allToAll(List<? extends Span> outgoing, List<? extends Span> incoming) {
        finish(start("allToAll", outgoing, incoming, true));
    }

    @Override
    public final NeighbourRequest allToAllAsync(List<? extends Span> outgoing, List<? extends Span> incoming) {
        return start("allToAllAsync", outgoing, incoming, false);
    }

    @Override
    public void close() {
        channel.close();
    }

    private NeighbourRequest startAllGather(Span mine, Span all, boolean blocking) {
        List<Span> outgoing = Collections.nCopies(destinations.size(), mine);
        String call = blocking ? "allGather" : "allGatherAsync";
        return start(call, outgoing, divide(call, all, sources.size()), blocking);
    }

    private NeighbourRequest start(
            String call, List<? extends Span> outgoing, List<? extends Span> incoming, boolean blocking) {
        Member member = channel.member;
        Arguments.required(outgoing, "list of spans");
        Arguments.required(incoming, "list of spans");
        if (outgoing.size() != destinations.size() || incoming.size() != sources.size()) {
            throw member.arguments.wrong(
                    call,
                    "there are " + outgoing.size() + " outgoing and " + incoming.size() + " incoming spans, for "
                            + destinations.size() + " destinations and " + sources.size() + " sources");
        }
        List<TransferRequest> parts = new ArrayList<>();
        List<RegionSpan> written = new ArrayList<>();
        long sentBytes = 0;
        for (int i = 0; i < sources.size(); i++) {
            RegionSpan data = member.arguments.writable(call, incoming.get(i));
            parts.add(new TransferRequest(member, TransferRequest.Kind.RECEIVE, data, sources.get(i), incomingTag(i)));
            if (sources.get(i) != Communicator.NO_RANK) written.add(data);
        }
        for (int i = 0; i < destinations.size(); i++) {
            RegionSpan data = member.arguments.readable(call, outgoing.get(i));
            parts.add(
                    new TransferRequest(member, TransferRequest.Kind.SEND, data, destinations.get(i), outgoingTag(i)));
            if (destinations.get(i) == Communicator.NO_RANK) continue;
            sentBytes += data.bytes();
            if (written.stream().anyMatch(data::overlaps)) {
                throw member.arguments.wrong(
                        call, "an outgoing and an incoming span overlap; receive into other memory");
            }
        }
        return start(call, parts, sentBytes, blocking);
    }

    /** The member whose messages run along the edges. */
    final Member channelMember() {
        return channel.member;
    }

    /** Starts the transfers of one call. */
    final NeighbourRequest start(String call, List<TransferRequest> parts, long sentBytes, boolean blocking) {
        Member member = channel.member;
        String name = (this instanceof RankGrid ? "Grid." : "Graph.") + call;
        var facts = new Observer.Facts(
                name, member.context.name(), 0, exchanges.incrementAndGet(), sentBytes, "neighbours");
        var request = new NeighbourRequest(member, call, facts, parts, blocking, channel::failAll);
        member.enter(call);
        try {
            request.restart();
            return request;
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    final void finish(NeighbourRequest request) {
        try {
            request.await();
        } catch (WaitInterruptedException e) {
            channel.abandon(request.title(), request.operation);
        }
    }

    private List<Span> divide(String call, Span span, int edges) {
        RegionSpan whole = channel.member.arguments.readable(call, span);
        if (edges > 0 && whole.count % edges != 0) {
            throw channel.member.arguments.wrong(call, whole + " cannot be divided among " + edges + " neighbours");
        }
        return IntStream.range(0, edges)
                .<Span>mapToObj(edge -> whole.slice(edge * (whole.count / edges), whole.count / edges))
                .toList();
    }

    private static long hash(int from, int to, int tag) {
        return from < 0 || to < 0 ? 0 : new SplittableRandom((long) from << 40 ^ (long) to << 16 ^ tag).nextLong();
    }
}
