package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;

/**
 * How one port spends its share of the device and of the lockable memory.
 *
 * @param cacheBytes the most of the program's memory that may be registered at once
 */
record Budget(int maxPeers, int receiveBuffers, int sendBuffers, long cacheBytes) {
    static final String REMEDY = "raise `ulimit -l` to 128 MiB or more, best to unlimited, for the ranks' processes";

    private static final int MAX_RECEIVE_BUFFERS = 256;
    private static final int MIN_RECEIVE_BUFFERS = 16;

    /** The fewest buffers, and as much again for the device's own queues. */
    private static final long MIN_LOCKABLE = 1 << 20;

    static Budget of(PortFacts port, int ports, TransportContext context) throws TransportUnavailableException {
        requireLockable(port, ports);
        int neighbours = 0;
        for (int rank = 0; rank < context.size(); rank++) {
            if (context.hostOf(rank) == context.hostOf(context.rank())) neighbours++;
        }
        int byDevice = Math.min(
                port.maxQueuePairs() / neighbours - 1,
                (port.maxCompletions() - 2 * MAX_RECEIVE_BUFFERS) / Connection.DEPTH);
        int wanted = Settings.defaults()
                .withAll(context.settings())
                .find(RdmaSettings.MAX_PEERS)
                .orElse(Integer.MAX_VALUE);
        int peers = Math.clamp(Math.min(byDevice, wanted), 0, context.size() - 1);
        long lockable = port.lockableBytes() / ports;
        long useful = Math.min((peers + 1L) * Connection.CREDITS, lockable / 3 / Buffers.STRIDE);
        int receives = Math.clamp(useful, MIN_RECEIVE_BUFFERS, MAX_RECEIVE_BUFFERS);
        int sends = receives / 2;
        long rest = lockable - (long) (receives + sends) * Buffers.STRIDE;
        return new Budget(peers, receives, sends, rest - rest / 4);
    }

    static void requireLockable(PortFacts port, int ports) throws TransportUnavailableException {
        if (port.lockableBytes() / ports >= MIN_LOCKABLE) return;
        throw new TransportUnavailableException("only " + (port.lockableBytes() >> 10)
                + " KiB of memory may be locked, and it needs " + ((ports * MIN_LOCKABLE) >> 10) + " KiB; " + REMEDY);
    }

    /** Room for every request that can be outstanding, since a failure completes even the unsignalled ones. */
    int completions() {
        return receiveBuffers + sendBuffers + maxPeers * Connection.DEPTH;
    }
}
