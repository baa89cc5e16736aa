package io.rankwire.internal.net;

import io.rankwire.spi.TransportContext;

/** Tells when a lane's sends come so thick that the next is worth waiting for, to share a system call. */
public final class Burst {
    /** So many sends with no poll between them go out singly first. */
    private static final int SINGLE_SENDS = 8;

    /** A longer pause means that the program computes between its sends, and each is wanted at once. */
    private static final long GAP_NS = 5_000;

    private final TransportContext clock;
    private long lastPoll;
    private int sends;
    private long lastSendNs;

    public Burst(TransportContext clock) {
        this.clock = clock;
    }

    /** Counts a send that comes after this many polls, and returns whether it continues a burst. */
    public boolean onSend(long polls) {
        if (lastPoll != polls) {
            lastPoll = polls;
            sends = 0;
        }
        if (sends == SINGLE_SENDS) return clock.nanoTime() - lastSendNs < GAP_NS;
        sends++;
        return false;
    }

    /** Marks the end of a send, so that its system call does not count as a pause. */
    public void onSent() {
        if (sends == SINGLE_SENDS) lastSendNs = clock.nanoTime();
    }
}
