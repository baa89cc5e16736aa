package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.VerbsException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One rank's view of a simulated port.
 *
 * @param partitionKey with its bit for full membership
 */
record SimDevice(
        Subnet subnet,
        Adapter adapter,
        PortFacts facts,
        int rank,
        int partitionKey,
        int serviceLevel,
        LockedMemory locked,
        ArrayDeque<Report> reports)
        implements Device {
    private static final int COMPLETION_BYTES = 64;

    /** {@code before} is what the adapter has done by the time that the event is read. */
    record Report(AsyncEvent event, Runnable before) {}

    @Override
    public ProtectionDomain allocateDomain() {
        return new SimDomain(this);
    }

    @Override
    public @Nullable AsyncEvent nextEvent() {
        synchronized (subnet) {
            Report report = reports.poll();
            if (report == null) return null;
            report.before.run();
            return report.event;
        }
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries, Runnable onEvent) {
        if (entries < 1 || entries > facts.maxCompletions()) throw invalid("ibv_create_cq", entries + " entries");
        long bytes = locked.pin("ibv_create_cq", LockedMemory.queue(entries + 1, COMPLETION_BYTES));
        return new SimCompletionQueue(this, entries, bytes, onEvent);
    }

    @Override
    public void close() {
        synchronized (subnet) {
            adapter.users.remove(reports); // A deque is equal only to itself.
        }
    }

    static VerbsException invalid(String verb, String cause) {
        return new VerbsException(verb + ": Invalid argument (" + cause + ")", VerbsException.EINVAL);
    }
}
