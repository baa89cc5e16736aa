package io.rankwire.internal.messaging;

import io.rankwire.internal.transport.Route;
import io.rankwire.spi.LaneCost;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one rank keeps for another, made on first contact. */
final class Peer {
    final int rank;
    final Rail[] rails;

    /** The rail for envelopes and control frames. */
    final Rail main;

    final long eagerLimit;

    /** Set once it is gone. */
    @Nullable
    Failure departure;

    /** Whether it is gone but may still run the job, on the other side of a partition. */
    boolean unreachable;

    /** Whether a lane to it has broken. */
    boolean broken;

    // Towards it

    /** Sends whose envelope or eager payload has not left, in order. */
    final TransferQueue<Send> backlog = new TransferQueue<>();

    final TransferQueue<Send> streams = new TransferQueue<>();
    long credit;

    /** How many more announcements it has to keep. */
    int announcementCredit;

    /** Null while no send is held. */
    @Nullable
    HeldSends held;

    /** Messages that it has taken from an offer, and so without an envelope. */
    long offersGiven;

    long envelopesSent;
    long controlsSent;
    int nextRail;
    int rendezvousSends;

    /** Whether it is on the engine's list of peers with something to push. */
    boolean busy;

    // From it

    /** Receives that are reading its memory. */
    final TransferQueue<Receive> reads = new TransferQueue<>();

    long creditOwed;
    long offersTaken;
    long envelopesReceived;
    long controlsReceived;
    long bytesReceived;

    /** Where the rest of its eager message goes: to a receive, to an arrival, or with neither nowhere. */
    @Nullable
    Receive eagerReceive;

    @Nullable
    Arrival eagerArrival;

    int eagerReceived;
    int eagerBytes;

    int goodbyes;

    /** Whether the launcher said that it closed its job. */
    boolean closing;

    /** Whether this rank, which is closing, waits for its promise to keep off this rank's memory. */
    boolean farewellDue;

    /** Whether it is closing and waits for that promise from this rank. */
    boolean farewellOwed;

    /** Whether it has broken the protocol, after which its frames are ignored. */
    boolean babbling;

    Peer(int rank, List<Route> routes, Limits limits) {
        this.rank = rank;
        rails = new Rail[routes.size()];
        for (int i = 0; i < rails.length; i++) rails[i] = new Rail(routes.get(i), rank);
        main = rails[0];
        LaneCost cost = routes.getFirst().cost();
        eagerLimit = limits.eagerLimit(cost);
        credit = limits.window();
        announcementCredit = limits.announcements();
    }

    boolean isFlushed() {
        for (Rail rail : rails) {
            if (!rail.isFlushed()) return false;
        }
        return true;
    }

    boolean hasWork() {
        return !backlog.isEmpty()
                || !streams.isEmpty()
                || !reads.isEmpty()
                || !isFlushed()
                || (held != null && held.hasWork());
    }
}
