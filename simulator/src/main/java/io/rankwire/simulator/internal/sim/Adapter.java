package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.simulator.internal.fabric.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A simulated port, which all ranks of its host share. */
final class Adapter {
    final Node port;
    final int rail;
    final Map<Integer, SimQueuePair> queuePairs = new HashMap<>();

    /** Queue pair numbers and keys are never used twice. */
    int lastNumber = 1;

    /** The events of each rank that has it open. */
    final List<ArrayDeque<SimDevice.Report>> users = new ArrayList<>();
    /** Whether it drops all packets, to and from it. */
    boolean silent;
    /** How often a message on it has found no receive. */
    int receiverNotReady;

    Adapter(Node port, int rail) {
        this.rail = rail;
        this.port = port;
    }

    /** Tells all its users of an event of the port or the device. */
    void report(AsyncEvent.Type type) {
        for (var reports : users)
            reports.add(new SimDevice.Report(new AsyncEvent(type, AsyncEvent.NO_QUEUE_PAIR), () -> {}));
    }
}
