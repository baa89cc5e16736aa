package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A simulated protection domain, with its memory regions and receive queues. */
final class SimDomain implements ProtectionDomain {
    private static final int RECEIVE_BYTES = 32;

    final SimDevice device;
    private final Subnet subnet;
    private final Map<Integer, Pinned> regions = new HashMap<>();

    record Handle(Path path) implements AddressHandle {
        @Override
        public void close() {}
    }

    record Receive(long id, long address, int bytes, int key) {}

    private record Pinned(SimDomain domain, long address, long bytes, int access, int localKey)
            implements MemoryRegion {
        /** Differs from the local key, as it may on a device. */
        @Override
        public int remoteKey() {
            return ~localKey;
        }

        @Override
        public void close() {
            synchronized (domain.subnet) {
                if (domain.regions.remove(localKey) != null)
                    domain.device.locked().unpin(LockedMemory.pages(address, bytes));
            }
        }
    }

    final class Receives implements SharedReceiveQueue {
        final ArrayDeque<Receive> posted = new ArrayDeque<>();

        /** Responders whose next message found no receive. */
        final Set<Responder> starved = new LinkedHashSet<>();

        private final int depth;
        private final long pinnedBytes;

        Receives(int depth) {
            this.depth = depth;
            pinnedBytes = device.locked().pin("ibv_create_srq", LockedMemory.queue(depth + 1, RECEIVE_BYTES));
        }

        @Override
        public void post(long id, long address, int bytes, int localKey) {
            synchronized (subnet) {
                if (posted.size() == depth)
                    throw new VerbsException("ibv_post_srq_recv: the queue is full", VerbsException.ENOMEM);
                posted.add(new Receive(id, address, bytes, localKey));
                for (Responder responder : starved) subnet.submit(device.rank(), responder::proceed);
                starved.clear();
            }
        }

        @Override
        public void close() {
            device.locked().unpin(pinnedBytes);
        }
    }

    SimDomain(SimDevice device) {
        this.device = device;
        subnet = device.subnet();
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) {
        if ((access & REMOTE_WRITE) != 0 && (access & LOCAL_WRITE) == 0)
            throw SimDevice.invalid("ibv_reg_mr", "remote writes need local ones");
        device.locked().pin("ibv_reg_mr", LockedMemory.pages(address, bytes));
        synchronized (subnet) {
            var region = new Pinned(this, address, bytes, access, ++device.adapter().lastNumber << 8);
            regions.put(region.localKey, region);
            return region;
        }
    }

    @Override
    public SharedReceiveQueue createReceiveQueue(int depth) {
        if (depth > device.facts().maxReceives()) throw SimDevice.invalid("ibv_create_srq", depth + " entries");
        return new Receives(depth);
    }

    @Override
    public AddressHandle createAddressHandle(Path path) {
        return new Handle(path);
    }

    @Override
    public QueuePair createQueuePair(
            QueuePair.Type type, CompletionQueue completions, SharedReceiveQueue receives, int sendDepth) {
        device.locked().pin("ibv_create_qp", LockedMemory.QUEUE_PAIR_BYTES);
        synchronized (subnet) {
            var pair = new SimQueuePair(
                    this,
                    type,
                    ++device.adapter().lastNumber,
                    (SimCompletionQueue) completions,
                    (Receives) receives,
                    sendDepth);
            device.adapter().queuePairs.put(pair.number(), pair);
            return pair;
        }
    }

    @Override
    public void close() {}

    boolean allows(int localKey, long address, int bytes, int access) {
        Pinned region = regions.get(localKey);
        return bytes == 0
                || (region != null
                        && (region.access & access) == access
                        && address >= region.address
                        && address - region.address <= region.bytes - bytes);
    }

    boolean allowsPeer(int remoteKey, long address, int bytes, int access) {
        return allows(~remoteKey, address, bytes, access);
    }
}
