package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.VerbsException;

/** One rank's view of a simulated port. */
record SimDevice(Subnet subnet, Adapter adapter, PortFacts facts, int rank, int partition, int serviceLevel)
        implements Device {
    @Override
    public ProtectionDomain allocateDomain() {
        return new SimDomain(this);
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries, Runnable onEvent) {
        if (entries < 1 || entries > facts.maxCompletions()) throw invalid("ibv_create_cq", entries + " entries");
        return new SimCompletionQueue(subnet, entries, onEvent);
    }

    @Override
    public void close() {}

    static VerbsException invalid(String verb, String cause) {
        return new VerbsException(verb + ": Invalid argument (" + cause + ")", VerbsException.EINVAL);
    }
}
