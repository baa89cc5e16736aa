package io.rankwire.internal.protocol.lifecycle;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.credit.CreditPool;
import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.endpoint.PeerTable;
import io.rankwire.internal.transport.endpoint.Poller;
import io.rankwire.internal.transport.endpoint.Rail;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fails what depends on a rank that has died or closed its job, once all that it sent has been delivered. */
public final class Departures {
    /** How long a broken lane waits for the launcher's word, which says better what became of the rank. */
    private static final long BROKEN_GRACE_NS = 1_000_000_000;

    /** How long a goodbye may lag behind the launcher's word of it. */
    private static final long GOODBYE_GRACE_NS = 60_000_000_000L;

    private static final int DRAIN_POLLS = 4096;

    private static final byte[] NO_DECISIONS = {};

    private final int self;
    private final PeerTable<Peer> peers;
    private final ContextLifecycle contexts;
    private final CreditPool credit;
    private final Poller poller;
    private final Agenda agenda;
    private final PeerTable<Presence> presences;

    /** The ranks that this one has gone on without, though they may have been alive. */
    final BitSet givenUp = new BitSet();

    /** The ranks that are gone but may still run the job, on the other side of a partition. */
    private final BitSet unreachable = new BitSet();

    private final BitSet lostToLauncher = new BitSet();
    private final BitSet leftInPeace = new BitSet();

    /** The ranks whose end the launcher has told of. */
    private final BitSet announced = new BitSet();

    /** By rank: the decisions that came with its {@link ClosingNote}. This rank's own are there once it is closing. */
    private final Map<Integer, byte[]> decisions = new HashMap<>();

    public Departures(
            Endpoints endpoints, PeerTable<Peer> peers, ContextLifecycle contexts, CreditPool credit, Agenda agenda) {
        this.self = endpoints.self();
        this.peers = peers;
        this.contexts = contexts;
        this.credit = credit;
        this.poller = endpoints.poller();
        this.agenda = agenda;
        presences = new PeerTable<>() {
            @Override
            protected Presence create(int rank) {
                return new Presence(peers.get(rank));
            }
        };
    }

    /** Whether a rank is gone, but not known to be dead or to have left in peace. */
    public boolean isUnreachable(int rank) {
        return unreachable.get(rank);
    }

    /** Whether a rank is unreachable although the launcher has not lost it. The launcher then hears of both sides' deaths. */
    public boolean isCutOffByLanesAlone(int rank) {
        return unreachable.get(rank) && !lostToLauncher.get(rank);
    }

    /** Whether a rank's closing note has come, and does not say that it went on without this rank. */
    public boolean hasLeftInPeace(int rank) {
        return leftInPeace.get(rank);
    }

    /** Says that this rank goes on without another, which may be alive. */
    public void giveUp(int rank) {
        givenUp.set(rank);
    }

    /** Has all ranks hear these decisions with the news of this rank's close. */
    public void handOn(byte[] own) {
        decisions.put(self, own);
    }

    /** What a rank has {@linkplain #handOn handed on}; empty until the launcher has told of its close. */
    public byte[] decisionsOf(int rank) {
        return decisions.getOrDefault(rank, NO_DECISIONS);
    }

    /** Whether a rank has said goodbye, and the launcher has yet to bring its note or other word of its end. */
    public boolean isNoteDue(int rank) {
        Failure cause = contexts.departureOf(rank);
        return cause != null && cause.kind() == Failure.Kind.CLOSED && !announced.get(rank);
    }

    public void onDied(int rank, String cause) {
        announced.set(rank);
        unreachable.clear(rank);
        drainAndDepart(rank, new Failure(Failure.Kind.DIED, rank, "has died (" + cause + ")"));
    }

    /** The launcher's word that it cannot reach a rank. One that has said goodbye may have decided anything. */
    public void onLostToLauncher(int rank, String reason) {
        if (isNoteDue(rank)) unreachable.set(rank);
        lostToLauncher.set(rank);
        announced.set(rank);
        onUnreachable(rank, reason);
    }

    private void onUnreachable(int rank, String reason) {
        if (contexts.departureOf(rank) != null) return;
        unreachable.set(rank);
        if (!agenda.isClosing()) givenUp.set(rank); // Or it has most likely closed too.
        drainAndDepart(rank, new Failure(Failure.Kind.DIED, rank, "is cut off (" + reason + ")"));
    }

    /** The launcher's word of a close, which can overtake data. */
    public void onClosed(int rank, byte[] bytes, byte[] itsDecisions) {
        announced.set(rank);
        var note = ClosingNote.decode(bytes);
        if (itsDecisions.length > 0) decisions.put(rank, itsDecisions);
        boolean wentOnWithout = note.givenUp().get(self);
        if (wentOnWithout) onUnreachable(rank, "it went on without this rank, and has closed its job");
        unreachable.set(rank, wentOnWithout);
        leftInPeace.set(rank, !wentOnWithout);
        boolean goodbyeComing = note.told().get(self);
        if (goodbyeComing || peers.find(rank) != null) {
            Presence presence = presences.get(rank);
            presence.closing = true;
            if (presence.connection.departure != null && presence.farewellOwed) forget(presence.connection);
        }
        if (!goodbyeComing) drainAndDepart(rank, closed(rank));
        else if (contexts.departureOf(rank) == null)
            agenda.after(GOODBYE_GRACE_NS, () -> drainAndDepart(rank, closed(rank)));
    }

    public void onGoodbye(int rank, long lanes, boolean wantsFarewell) {
        Presence presence = presences.get(rank);
        presence.closing = true;
        if (++presence.goodbyes < lanes) return;
        presence.peer.outbound.rendezvous.stop();
        presence.peer.inbound.rendezvous.stop();
        presence.farewellOwed = wantsFarewell;
        agenda.afterPoll(() -> depart(rank, closed(rank)));
    }

    public void onFarewell(int rank) {
        presences.get(rank).farewellDue = false;
    }

    public void onBroken(int rank, String reason) {
        if (contexts.departureOf(rank) != null) return;
        Presence presence = presences.get(rank);
        presence.broken = !presence.closing;
        agenda.after(agenda.isClosing() ? 0 : BROKEN_GRACE_NS, () -> {
            if (presence.closing) drainAndDepart(rank, closed(rank));
            else onUnreachable(rank, reason);
        });
    }

    /** Those of the peers in contact so far. */
    List<Presence> inContact() {
        List<Presence> all = new ArrayList<>();
        for (Peer peer : List.copyOf(peers.all())) all.add(presences.get(peer.connection.rank));
        return all;
    }

    private void drainAndDepart(int rank, Failure cause) {
        for (int polls = 0; contexts.departureOf(rank) == null && polls < DRAIN_POLLS; polls++) {
            if (poller.poll(true) == 0) break;
        }
        depart(rank, cause);
    }

    /** A rank that this one never met costs it no peer and no lane. */
    private void depart(int rank, Failure cause) {
        if (contexts.departureOf(rank) != null) return;
        Peer peer = peers.find(rank);
        if (peer == null) {
            poller.disconnect(rank);
            contexts.noteDeparture(cause);
        } else {
            disconnect(presences.get(rank), cause);
        }
        contexts.tellOfDeparture(cause);
    }

    private void disconnect(Presence presence, Failure cause) {
        Peer peer = presence.peer;
        peer.outbound.stop(cause);
        // Only a transfer by the processors needs the answer, and there a lane can still send after this.
        if (presence.farewellOwed) peer.connection.control(Wire.FAREWELL, 0, 0);
        else forget(peer.connection);
        peer.connection.departure = cause;
        contexts.noteDeparture(cause);
        presence.farewellDue = false;
        peer.inbound.stop(cause);
        peer.abandonAll(cause);
        credit.close(peer.connection.rank);
    }

    private void forget(Connection connection) {
        for (Rail rail : connection.rails) rail.discard();
        poller.disconnect(connection.rank);
    }

    private static Failure closed(int rank) {
        return new Failure(Failure.Kind.CLOSED, rank, "has closed its job");
    }
}
