package io.rankwire.internal.protocol.lifecycle;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.Unexpected;
import io.rankwire.internal.protocol.order.Offers;
import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.transport.endpoint.PeerTable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens, fails and closes contexts, and lets them know of members that are gone. */
public final class ContextLifecycle {
    /** How long a wildcard receive with no other sender left waits for another thread of its own rank. */
    private static final long LAST_SENDER_GRACE_NS = 500_000_000;

    private final Contexts contexts;
    private final Matcher matcher;
    private final Offers offers;
    private final PeerTable<Peer> peers;
    private final Agenda agenda;

    /** What became of each rank that is gone, in the order of their going. */
    private final SequencedMap<Integer, Failure> gone = new LinkedHashMap<>();

    public ContextLifecycle(Contexts contexts, Matcher matcher, Offers offers, PeerTable<Peer> peers, Agenda agenda) {
        this.contexts = contexts;
        this.matcher = matcher;
        this.offers = offers;
        this.peers = peers;
        this.agenda = agenda;
    }

    /** An id for a context that is being made. Messages and notices for it wait until it is open. */
    public int reserve() {
        return contexts.reserve();
    }

    /** Opens a context whose id is reserved. The listener hears at once of what has happened already. */
    public void open(Context context, Context.Listener listener) {
        context.listener = listener;
        contexts.add(context);
        if (!gone.isEmpty()) {
            for (Failure cause : List.copyOf(gone.values())) tell(context, cause);
        }
        contexts.deliverEarlyNotices(context);
    }

    /** Ends a context. Its posted receives can still be matched; other messages to it are turned away. */
    public void close(Context context) {
        context.closeDeferred = context.holds > 0;
        if (context.closeDeferred) return;
        contexts.remove(context);
        for (Unexpected message : matcher.unexpected.of(context))
            peers.get(message.source).inbound.turnAway(message);
        offers.refuseAll(context);
    }

    /** Takes back one of a context's {@link Context#holds}. Call it outside any transport's poll. */
    public void release(Context context) {
        if (--context.holds == 0 && context.closeDeferred && !agenda.isClosing()) close(context);
    }

    /** Fails what is unmatched in a context, and all that comes later. Matched transfers run to their end. */
    public void fail(Context context, Failure cause) {
        if (context.failure != null) return;
        context.failure = cause;
        matcher.failReceives(context, false, cause);
        for (Peer peer : List.copyOf(peers.all())) {
            int member = context.memberOf(peer.connection.rank);
            if (member >= 0) peer.outbound.withdrawAll(context, member, cause);
        }
        discardFailedMessages(context);
    }

    /** Says that no collective receive will be posted for this tag or a later one. */
    public void failCollectives(Context context, int fromTag) {
        context.collectivesFailed = true;
        context.collectivesFailedFrom = fromTag;
        discardFailedMessages(context);
    }

    /** What became of a rank, or null if it is still there. */
    public @Nullable Failure departureOf(int rank) {
        return gone.isEmpty() ? null : gone.get(rank);
    }

    /** What stops a receive that has found no message from ever getting one. */
    public @Nullable Failure obstacleTo(Receive receive) {
        if (gone.isEmpty()) return null;
        if (receive.peer != Transfer.ANY) return gone.get(receive.peer);
        Failure death = receive.context.untoldDeaths.poll();
        if (death == null) failIfAlone(receive.context);
        return death;
    }

    /** What ends a loop of polls for a wildcard: they have missed for as long as a receive waits with no sender left. */
    public @Nullable Failure obstacleToPolling(Receive probe) {
        Context context = probe.context;
        Failure cause = probe.peer == Transfer.ANY ? loneliness(context) : null;
        if (cause == null) return null;
        long nowNs = agenda.nanoTime();
        if (!context.polledAlone) context.polledAloneNs = nowNs;
        context.polledAlone = nowNs - context.polledAloneNs < LAST_SENDER_GRACE_NS;
        return context.polledAlone ? null : cause;
    }

    public boolean hasDepartures() {
        return !gone.isEmpty();
    }

    void noteDeparture(Failure cause) {
        gone.put(cause.rank(), cause);
    }

    /** Fails the receives from a rank that is gone, and tells the contexts that it was in. */
    void tellOfDeparture(Failure cause) {
        Set<Context> concerned = new LinkedHashSet<>(contexts.all());
        for (Receive receive : matcher.unmatched()) {
            if (receive.peer == cause.rank()) matcher.withdraw(receive, cause);
            else if (receive.context.closed) concerned.add(receive.context);
        }
        for (Context context : concerned) tell(context, cause);
        for (Context closed : contexts.lingering()) {
            int member = closed.memberOf(cause.rank());
            if (member < 0 || closed.listenerAfterClose == null) continue;
            if (!closed.hasDeparted(member)) closed.departed(member, cause);
            closed.listenerAfterClose.onDeparture(cause);
        }
    }

    /** Ends all that waits in a context, because this rank closes its job. */
    void onJobClosing() {
        for (Context context : contexts.all()) {
            if (context.listener != null) context.listener.onJobClosing();
        }
        for (Receive receive : matcher.unmatched()) matcher.withdraw(receive, Failure.JOB_CLOSED);
    }

    private void tell(Context context, Failure cause) {
        int member = context.memberOf(cause.rank());
        if (member < 0) return;
        context.departed(member, cause);
        if (cause.kind() == Failure.Kind.DIED && !matcher.failReceives(context, true, cause))
            context.untoldDeaths.add(cause);
        failIfAlone(context);
        if (context.listener != null) context.listener.onDeparture(cause);
    }

    /** Requests to send stay, until their senders hear of the failure and withdraw them. */
    private void discardFailedMessages(Context context) {
        contexts.noteFailure();
        for (Unexpected message : matcher.unexpected.of(context)) {
            boolean unwanted = message.sendId == 0 || message.recalled;
            if (unwanted && contexts.hasFailed(message.key))
                peers.get(message.source).inbound.turnAway(message);
        }
    }

    private void failIfAlone(Context context) {
        if (context.lonelinessTimed) return;
        Failure cause = loneliness(context);
        if (cause == null) return;
        context.lonelinessTimed = true;
        agenda.after(LAST_SENDER_GRACE_NS, () -> {
            context.lonelinessTimed = false;
            matcher.failReceives(context, true, cause);
        });
    }

    private static @Nullable Failure loneliness(Context context) {
        Failure last = context.lastDeparture;
        if (last == null || !context.isAlone()) return null;
        return new Failure(last.kind(), last.rank(), last.detail() + ", and no other sender remains");
    }
}
