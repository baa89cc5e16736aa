package io.rankwire.internal.messaging;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fails what depends on a rank that has died or closed its job, once all that it sent has been delivered. */
final class Departures {
    /** How long a broken lane waits for the launcher's word, which says better what became of the rank. */
    private static final long BROKEN_GRACE_NS = 1_000_000_000;

    /** How long a wildcard receive with no other sender left waits for another thread of its own rank. */
    private static final long LAST_SENDER_GRACE_NS = 500_000_000;

    /** How long a goodbye may lag behind the launcher's word of it. */
    private static final long GOODBYE_GRACE_NS = 60_000_000_000L;

    private static final int DRAIN_POLLS = 4096;
    private static final String CLOSED = "has closed its job";

    private final Engine engine;
    final List<Peer> gone = new ArrayList<>();

    /** The ranks that this one has gone on without, though they may have been alive. */
    final BitSet givenUp = new BitSet();

    Departures(Engine engine) {
        this.engine = engine;
    }

    void onDied(int rank, String cause) {
        Peer peer = engine.peer(rank);
        peer.unreachable = false;
        drainAndDepart(peer, new Failure(Failure.Kind.DIED, rank, "has died (" + cause + ")"));
    }

    void onUnreachable(Peer peer, String reason) {
        if (peer.departure != null) return;
        peer.unreachable = true;
        if (!engine.isClosing()) givenUp.set(peer.rank); // Or it has most likely closed too.
        drainAndDepart(peer, new Failure(Failure.Kind.DIED, peer.rank, "is cut off (" + reason + ")"));
    }

    /** The launcher's word of a close, which can overtake data. */
    void onClosed(int rank, byte[] bytes) {
        Peer peer = engine.peer(rank);
        var note = ClosingNote.decode(bytes);
        boolean wentOnWithout = note.givenUp().get(engine.rank());
        if (wentOnWithout) onUnreachable(peer, "it went on without this rank, and has closed its job");
        peer.unreachable = wentOnWithout;
        peer.closing = true;
        if (peer.departure != null && peer.farewellOwed) forget(peer);
        if (!note.told().get(engine.rank())) drainAndDepart(peer, closed(peer));
        else if (peer.departure == null) engine.after(GOODBYE_GRACE_NS, () -> drainAndDepart(peer, closed(peer)));
    }

    void onGoodbye(Peer peer, long lanes, boolean wantsFarewell) {
        peer.closing = true;
        if (++peer.goodbyes < lanes) return;
        engine.rendezvous.halt(peer);
        peer.farewellOwed = wantsFarewell;
        engine.afterPoll(() -> depart(peer, closed(peer)));
    }

    void onBroken(int rank, String reason) {
        Peer peer = engine.peer(rank);
        if (peer.departure != null) return;
        peer.broken = !peer.closing;
        engine.after(engine.isClosing() ? 0 : BROKEN_GRACE_NS, () -> {
            if (peer.closing) drainAndDepart(peer, closed(peer));
            else onUnreachable(peer, reason);
        });
    }

    /** What stops a receive that has found no message from ever getting one. */
    @Nullable
    Failure obstacleTo(Receive receive) {
        if (gone.isEmpty()) return null;
        if (receive.peer != Transfer.ANY) return engine.peer(receive.peer).departure;
        Failure death = receive.context.untoldDeaths.poll();
        if (death == null) failIfAlone(receive.context);
        return death;
    }

    /** What ends a loop of polls for a wildcard: they have missed for as long as a receive waits with no sender left. */
    @Nullable
    Failure obstacleToPolling(Receive probe, long nowNs) {
        Context context = probe.context;
        Failure cause = probe.peer == Transfer.ANY ? loneliness(context) : null;
        if (cause == null) return null;
        if (!context.polledAlone) context.polledAloneNs = nowNs;
        context.polledAlone = nowNs - context.polledAloneNs < LAST_SENDER_GRACE_NS;
        return context.polledAlone ? null : cause;
    }

    /** Lets a context know that a peer is gone. */
    void tell(Context context, Peer peer) {
        Failure cause = peer.departure;
        if (cause == null || context.memberOf(peer.rank) < 0) return;
        context.departed++;
        context.lastDeparture = cause;
        if (cause.kind() == Failure.Kind.DIED && context.firstDeath == null) context.firstDeath = cause;
        if (cause.kind() == Failure.Kind.DIED && !failWildcards(context, cause)) context.untoldDeaths.add(cause);
        failIfAlone(context);
        if (context.listener != null) context.listener.onDeparture(cause);
    }

    private void drainAndDepart(Peer peer, Failure cause) {
        for (int polls = 0; peer.departure == null && polls < DRAIN_POLLS; polls++) {
            if (engine.pollTransports() == 0) break;
        }
        depart(peer, cause);
    }

    private void depart(Peer peer, Failure cause) {
        if (peer.departure != null) return;
        engine.outbound.dropBacklog(peer, cause);
        engine.rendezvous.halt(peer);
        // Only a transfer by the processors needs the answer, and there a lane can still send after this.
        if (peer.farewellOwed) engine.outbound.control(peer, Wire.FAREWELL, 0, 0);
        else forget(peer);
        peer.departure = cause;
        peer.farewellDue = false;
        gone.add(peer);
        engine.inbound.dropUnfinished(peer, cause);
        for (Transfer transfer : engine.rendezvous.transfers()) {
            if (transfer.peer == peer.rank && transfer.id != 0) engine.rendezvous.abandon(peer, transfer, cause);
        }
        Set<Context> contexts = new LinkedHashSet<>(engine.contexts.all());
        for (Receive receive : engine.inbound.unmatched()) {
            if (receive.peer == peer.rank) engine.inbound.withdraw(receive, cause);
            else if (receive.context.closed) contexts.add(receive.context);
        }
        for (Context context : contexts) tell(context, peer);
    }

    private void forget(Peer peer) {
        for (Rail rail : peer.rails) rail.discard();
        engine.disconnect(peer);
    }

    private void failIfAlone(Context context) {
        if (context.lonelinessTimed) return;
        Failure cause = loneliness(context);
        if (cause == null) return;
        context.lonelinessTimed = true;
        engine.after(LAST_SENDER_GRACE_NS, () -> {
            context.lonelinessTimed = false;
            failWildcards(context, cause);
        });
    }

    private static @Nullable Failure loneliness(Context context) {
        Failure last = context.lastDeparture;
        if (last == null || context.departed < context.size() - 1) return null;
        return new Failure(last.kind(), last.rank(), last.detail() + ", and no other sender remains");
    }

    private boolean failWildcards(Context context, Failure cause) {
        return engine.inbound.failReceives(context, receive -> receive.peer == Transfer.ANY, cause);
    }

    private static Failure closed(Peer peer) {
        return new Failure(Failure.Kind.CLOSED, peer.rank, CLOSED);
    }
}
