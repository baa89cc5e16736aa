package io.rankwire.bench.tune;

import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.bench.Case;
import io.rankwire.bench.Element;
import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.bench.Reduction;
import io.rankwire.bench.Stopwatch;
import io.rankwire.bench.Workload;
import io.rankwire.internal.topology.Link;
import org.jspecify.annotations.Nullable;

/** Measures the link from rank 0 to one peer, while the other ranks wait. */
final class LinkGauge {
    private static final int LONG_BYTES = 1 << 20;

    private LinkGauge() {}

    /** All ranks call it together. Only rank 0 gets the link, and only if it has such a peer. */
    static @Nullable Link measure(Communicator world, boolean sameHost, Memory memory, double warmSeconds) {
        long[] host = {world.job().hostName().hashCode()};
        long own = host[0];
        world.bcast(Span.of(host), 0);
        boolean fits = world.rank() > 0 && (own == host[0]) == sameHost;
        int peer = world.allReduce(fits ? world.rank() : world.size(), Op.MIN);
        if (peer == world.size()) return null;
        boolean takesPart = world.rank() == 0 || world.rank() == peer;
        try (Communicator pair = world.split(takesPart ? 0 : 1, 0)) {
            if (!takesPart) return null;
            double oneWayNs = nanos(pair, Operation.LATENCY, 8, memory, warmSeconds);
            double overheadNs = Math.min(oneWayNs / 2, nanos(pair, Operation.BANDWIDTH, 8, memory, warmSeconds));
            double longNs = nanos(pair, Operation.LATENCY, LONG_BYTES, memory, warmSeconds);
            return new Link(oneWayNs - 2 * overheadNs, overheadNs, LONG_BYTES / longNs);
        }
    }

    private static double nanos(Communicator pair, Operation operation, int bytes, Memory memory, double warmSeconds) {
        var workload = new Workload(pair, new Case(operation, bytes, Element.INT8, Reduction.SUM, 0, memory, false));
        var stopwatch = new Stopwatch(pair);
        return 1e9
                * stopwatch.secondsPerRun(workload, stopwatch.runsFor(workload, 0.05, warmSeconds))
                / operation.messagesPerRun();
    }
}
