package io.rankwire.mpi.internal;

import io.rankwire.Communicator;
import io.rankwire.Graph;
import io.rankwire.Span;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The shape of a communicator, and the collectives among neighbours. Ranks are never reordered. */
public sealed interface Topology permits Cartesian, GeneralGraph, DistributedGraph {
    Graph graph();

    /** The same shape on a duplicate. It is a collective of that. */
    Topology on(Communicator communicator);

    default Pending allGather(Items mine, Parts all, boolean async) {
        var call = new Call(async);
        return exchange(call, Collections.nCopies(graph().destinations().size(), call.read(mine, all.base)), all);
    }

    default Pending allToAll(Parts input, Parts output, boolean async) {
        var call = new Call(async);
        int degree = graph().destinations().size();
        return exchange(call, input.cut(call.read(input.span(degree), input.base, output.base), degree), output);
    }

    private Pending exchange(Call call, List<Span> outgoing, Parts output) {
        // Block by block, since those of null neighbours may lie anywhere.
        List<Integer> sources = graph().sources();
        List<Span> incoming = IntStream.range(0, sources.size())
                .mapToObj(i -> sources.get(i) < 0 ? Memory.NOTHING : call.write(output.block(i)))
                .toList();
        return call.run(() -> graph().allToAll(outgoing, incoming), () -> graph().allToAllAsync(outgoing, incoming));
    }

    /** A rank's number in a shape of so many nodes. */
    static int map(Channel parent, long nodes) {
        if (nodes > parent.local.size())
            throw ErrorClass.ARG.fault(
                    "a topology of " + nodes + " nodes does not fit " + parent.local.size() + " ranks");
        return parent.local.rank() < nodes ? parent.local.rank() : parent.session.dialect.undefined();
    }
}
