package io.rankwire.internal.protocol.credit;

import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.spi.LaneCost;
import java.util.Optional;

/**
 * The thresholds of the protocols, which follow from the memory that a rank has for unexpected messages.
 *
 * <p>A <em>window</em> is how much of that one peer may fill. In a small job each has its full share from the start. In
 * a large one half is shared out, and the rest is a pool, lent to the peers that turn out to need it. So what two
 * neighbours can send each other eagerly does not depend on the size of the job.
 *
 * @param firstWindow what each peer starts with, in bytes; the same on all ranks
 * @param pool what a rank can lend in all
 * @param oversubscribed whether ranks outnumber cores, so that waiting for a peer means waiting for its turn to run
 */
public record Limits(long firstWindow, long pool, boolean oversubscribed, Optional<Long> forcedEagerLimit) {
    /** Charged for each eager message besides its payload: what its envelope takes at the receiver. */
    static final int ENVELOPE_BYTES = 192;

    public static final int MIN_EAGER_BYTES = 64 << 10;

    private static final long MAX_WINDOW = 4 << 20;
    private static final int MIN_REQUESTS = 2;

    /** So that requests to send take at most a quarter as much of the heap as the window is large. */
    private static final int WINDOW_PER_REQUEST = 1024;

    private static final long TURN_NS = 20_000;

    public static Limits of(long unexpectedLimit, int ranks, boolean oversubscribed, Optional<Long> forcedEagerLimit) {
        long share = unexpectedLimit / Math.max(1, ranks - 1);
        return ranks <= 2 || share >= MAX_WINDOW
                ? new Limits(Math.min(share, MAX_WINDOW), 0, oversubscribed, forcedEagerLimit)
                : new Limits(share / 2, unexpectedLimit / 2, oversubscribed, forcedEagerLimit);
    }

    /** No peer can borrow more than half of the pool. */
    long largestWindow() {
        return Math.min(MAX_WINDOW, firstWindow + pool / 2);
    }

    /** How many requests to send a peer has to keep for a sender with this window. */
    static long requests(long window) {
        return Math.max(MIN_REQUESTS, window / WINDOW_PER_REQUEST);
    }

    /**
     * A rendezvous adds a round trip, and an eager message risks an extra copy. The round trip stops mattering once the
     * payload takes a few times as long. No limit is above half the window, so a message never waits for its credit
     * when nothing is outstanding.
     */
    long eagerLimit(LaneCost lane) {
        double roundTripNs = 2 * (lane.latencyNs() + (oversubscribed ? TURN_NS : 0));
        long natural = Math.clamp((long) (2 * roundTripNs * lane.bytesPerNs()), MIN_EAGER_BYTES, 256 << 10);
        return Math.min(Math.min(forcedEagerLimit.orElse(natural), Wire.MAX_EAGER_BYTES), largestWindow() / 2);
    }
}
