package io.rankwire.simulator.internal.sim;

import io.rankwire.simulator.internal.fabric.Node;
import java.util.HashMap;
import java.util.Map;

/** A simulated port, which all ranks of its host share. */
final class Adapter {
    final Node port;
    final Map<Integer, SimQueuePair> queuePairs = new HashMap<>();

    /** Queue pair numbers and keys are never used twice. */
    int lastNumber = 1;

    Adapter(Node port) {
        this.port = port;
    }
}
