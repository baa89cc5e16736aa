package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkCompletion;
import java.util.ArrayDeque;

/** A simulated completion queue. */
final class SimCompletionQueue implements CompletionQueue {
    /** {@code onPolled} frees the places in a send queue. */
    private record Entry(long id, CompletionStatus status, int queuePair, int bytes, Runnable onPolled) {}

    private final Subnet subnet;
    private final LockedMemory locked;
    private final long pinnedBytes;
    private final int capacity;
    private final Runnable onEvent;
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private boolean eventRequested;
    private boolean overrun;

    SimCompletionQueue(SimDevice device, int capacity, long pinnedBytes, Runnable onEvent) {
        this.subnet = device.subnet();
        this.locked = device.locked();
        this.pinnedBytes = pinnedBytes;
        this.capacity = capacity;
        this.onEvent = onEvent;
    }

    void add(long id, CompletionStatus status, int queuePair, int bytes, Runnable onPolled) {
        overrun |= entries.size() == capacity;
        if (!overrun) entries.add(new Entry(id, status, queuePair, bytes, onPolled));
        if (!eventRequested) return;
        eventRequested = false;
        onEvent.run();
    }

    @Override
    public boolean poll(WorkCompletion into) {
        synchronized (subnet) {
            if (overrun)
                throw new VerbsException(
                        "ibv_poll_cq: the completion queue has overrun (IBV_EVENT_CQ_ERR)", VerbsException.EINVAL);
            Entry entry = entries.poll();
            if (entry == null) return false;
            into.set(entry.id, entry.status, entry.queuePair, entry.bytes);
            entry.onPolled.run();
            return true;
        }
    }

    @Override
    public void requestEvent() {
        synchronized (subnet) {
            eventRequested = true;
        }
    }

    @Override
    public void close() {
        locked.unpin(pinnedBytes);
        synchronized (subnet) {
            eventRequested = false;
        }
    }
}
