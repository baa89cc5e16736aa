package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;

/**
 * How one port spends its share of the device and of the lockable memory. Queues count against that limit as buffers do:
 * mlx5 keeps them in pinned memory of the process. All that {@code maxPeers} connections need is set aside at the start, so
 * none fails for want of it, and the peers beyond them take another transport.
 *
 * @param leastCredits what each peer is granted
 * @param extraCredits what is shared out besides, among the first peers to connect
 * @param cacheBytes the most of the program's memory that may be registered at once
 */
record Budget(int maxPeers, int leastCredits, int extraCredits, int sendBuffers, long cacheBytes) {
    static final String REMEDY = "raise `ulimit -l` to 128 MiB or more, best to unlimited, for the ranks' processes";

    /** For datagrams, which take no credit. */
    static final int SPARE_RECEIVES = 8;
    /** A message that only returns credits takes none. It returns half of them or more, so two can be under way. */
    static final int UNCREDITED_RECEIVES = 2;

    private static final int FEWEST_CREDITS = 2;
    private static final int FAIR_CREDITS = 4;
    /** 16 MiB of buffers, which give some 36 peers a full window. */
    private static final int MAX_EXTRA_CREDITS = 1024;

    private static final int MIN_SEND_BUFFERS = 8;
    private static final int MAX_SEND_BUFFERS = 128;
    private static final long MIN_LOCKABLE = 1 << 20;

    // On mlx5. Entries count double, since a queue's length is rounded up to a power of two.
    private static final long QUEUE_PAIR_BYTES = 32 << 10;
    private static final long COMPLETION_BYTES = 2 * 64;
    private static final long RECEIVE_BYTES = Buffers.STRIDE + 2 * 32 + COMPLETION_BYTES;
    /** A registration pins whole pages. */
    private static final long ROUNDING_BYTES = 8 << 10;

    /** {@code sharesProcess} says that other ranks of the host may count against the same limit. */
    static Budget of(PortFacts port, int ports, TransportContext context, boolean sharesProcess)
            throws TransportUnavailableException {
        int neighbours = 0;
        for (int rank = 0; rank < context.size(); rank++) {
            if (context.hostOf(rank) == context.hostOf(context.rank())) neighbours++;
        }
        int shares = sharesProcess ? ports * neighbours : ports;
        requireLockable(port, shares);
        long lockable = port.lockableBytes() / shares;
        int sends = Math.clamp(
                Math.min(context.size() * (Connection.MAX_CREDITS / 2L), lockable / 8 / Buffers.STRIDE),
                MIN_SEND_BUFFERS,
                MAX_SEND_BUFFERS);
        long fixedBytes = (sends + 1L + SPARE_RECEIVES) * RECEIVE_BYTES + 4 * QUEUE_PAIR_BYTES;
        long room = lockable - lockable / 4 - fixedBytes;
        int receives = Math.min(port.maxReceives(), port.maxCompletions() / 4) - SPARE_RECEIVES;

        int byDevice = Math.min(port.maxQueuePairs() / neighbours - 1, port.maxCompletions() / 2 / Connection.DEPTH);
        int wanted = Settings.defaults()
                .withAll(context.settings())
                .find(RdmaSettings.MAX_PEERS)
                .orElse(Integer.MAX_VALUE);
        int peers = Math.clamp(
                Math.min(Math.min(byDevice, wanted), affordable(FEWEST_CREDITS, room, receives)),
                0,
                context.size() - 1);
        int least = affordable(FAIR_CREDITS, room, receives) >= peers ? FAIR_CREDITS : FEWEST_CREDITS;
        room -= peers * peerBytes(least);
        receives -= peers * (least + UNCREDITED_RECEIVES);
        long useful = Math.min((long) peers * (Connection.MAX_CREDITS - least), MAX_EXTRA_CREDITS);
        int extra = (int) Math.min(useful, Math.min(receives, room / 2 / RECEIVE_BYTES));
        // An eighth stays free, for the pages at the ends of registrations and for other libraries.
        return new Budget(peers, least, extra, sends, room - extra * RECEIVE_BYTES + lockable / 8);
    }

    static void requireLockable(PortFacts port, int shares) throws TransportUnavailableException {
        if (port.lockableBytes() / shares >= MIN_LOCKABLE) return;
        throw new TransportUnavailableException("only " + (port.lockableBytes() >> 10)
                + " KiB of memory may be locked, and it needs " + ((shares * MIN_LOCKABLE) >> 10) + " KiB; " + REMEDY);
    }

    /** Room for a message on every credit that can be handed out. */
    int receives() {
        return SPARE_RECEIVES + maxPeers * (leastCredits + UNCREDITED_RECEIVES) + extraCredits;
    }

    /** Room for every request that can be outstanding, since a failure completes even the unsignalled ones. */
    int completions() {
        return receives() + sendBuffers + maxPeers * Connection.DEPTH;
    }

    private static long affordable(int credits, long bytes, int receives) {
        return Math.min(bytes / peerBytes(credits), receives / (credits + UNCREDITED_RECEIVES));
    }

    private static long peerBytes(int credits) {
        return QUEUE_PAIR_BYTES
                + Connection.DEPTH * COMPLETION_BYTES
                + (credits + UNCREDITED_RECEIVES) * RECEIVE_BYTES
                + ROUNDING_BYTES;
    }
}
