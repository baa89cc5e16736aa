package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.PortAddress;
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
    final SimDevice device;
    private final Subnet subnet;
    private final Map<Integer, Pinned> regions = new HashMap<>();

    record Path(PortAddress destination) implements AddressHandle {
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
                domain.regions.remove(localKey);
            }
        }
    }

    final class Receives implements SharedReceiveQueue {
        final ArrayDeque<Receive> posted = new ArrayDeque<>();

        /** Responders whose next message found no receive. */
        final Set<Responder> starved = new LinkedHashSet<>();

        private final int depth;

        Receives(int depth) {
            this.depth = depth;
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
        public void close() {}
    }

    SimDomain(SimDevice device) {
        this.device = device;
        subnet = device.subnet();
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) {
        if ((access & REMOTE_WRITE) != 0 && (access & LOCAL_WRITE) == 0)
            throw SimDevice.invalid("ibv_reg_mr", "remote writes need local ones");
        synchronized (subnet) {
            var region = new Pinned(this, address, bytes, access, ++device.adapter().lastNumber << 8);
            regions.put(region.localKey, region);
            return region;
        }
    }

    @Override
    public SharedReceiveQueue createReceiveQueue(int depth) {
        return new Receives(depth);
    }

    @Override
    public AddressHandle createAddressHandle(PortAddress destination) {
        return new Path(destination);
    }

    @Override
    public QueuePair createQueuePair(
            QueuePair.Type type, CompletionQueue completions, SharedReceiveQueue receives, int sendDepth) {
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
