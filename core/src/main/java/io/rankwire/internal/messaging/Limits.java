package io.rankwire.internal.messaging;

import io.rankwire.spi.LaneCost;
import java.util.Optional;

/**
 * The thresholds of the protocols.
 *
 * @param window the credit that each peer starts with, in bytes; the same on all ranks
 * @param crowded whether ranks outnumber cores, so that waiting for a peer means waiting for its turn to run
 */
public record Limits(long window, boolean crowded, Optional<Long> forcedEagerLimit) {
    /** Charged for each eager message besides its payload: what its envelope takes at the receiver. */
    static final int ENVELOPE_BYTES = 192;

    static final int MIN_EAGER_BYTES = 64 << 10;

    private static final long MAX_WINDOW = 4 << 20;
    private static final int MIN_ANNOUNCEMENTS = 2;

    /** So that announcements take at most a quarter as much of the heap as the window is large. */
    private static final int WINDOW_PER_ANNOUNCEMENT = 1024;

    private static final long TURN_NS = 20_000;

    /** Shares the memory for unexpected messages among a rank's peers. */
    public static long window(long unexpectedLimit, int ranks) {
        return Math.min(MAX_WINDOW, unexpectedLimit / Math.max(1, ranks - 1));
    }

    /** How many announcements a peer may have to keep for this rank. Further sends are held; see {@link HeldSends}. */
    int announcements() {
        return (int) Math.max(MIN_ANNOUNCEMENTS, window / WINDOW_PER_ANNOUNCEMENT);
    }

    /**
     * A rendezvous adds a round trip, and an eager message risks an extra copy. The round trip stops mattering once the
     * payload takes a few times as long. No limit is above half the window, so a message never waits for its credit
     * when nothing is outstanding.
     */
    long eagerLimit(LaneCost lane) {
        double roundTripNs = 2 * (lane.latencyNs() + (crowded ? TURN_NS : 0));
        long natural = Math.clamp((long) (2 * roundTripNs * lane.bytesPerNs()), MIN_EAGER_BYTES, 256 << 10);
        return Math.min(Math.min(forcedEagerLimit.orElse(natural), Wire.MAX_EAGER_BYTES), window / 2);
    }
}
