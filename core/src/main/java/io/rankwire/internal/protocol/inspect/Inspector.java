package io.rankwire.internal.protocol.inspect;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Waits;
import io.rankwire.internal.progress.Waits.Pending;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.status.Census;
import io.rankwire.internal.status.Monitor;
import io.rankwire.internal.status.Snapshot;
import io.rankwire.internal.transport.endpoint.PeerTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks into a rank: notices its stalls, takes its snapshots, and reads its counters. */
public final class Inspector {
    private static final long TICK_NS = 1_000_000_000;
    private static final int MAX_WAITS = 8;

    private final Waits waits;
    private final Agenda agenda;
    private final PeerTable<Peer> peers;
    private final Contexts contexts;
    private final Matcher matcher;
    private Consumer<BitSet> onStall = _ -> {};

    /** The stall that was last told of. */
    private @Nullable BitSet toldAwaited;

    private long toldSinceNs;

    public Inspector(Waits waits, Agenda agenda, PeerTable<Peer> peers, Contexts contexts, Matcher matcher) {
        this.waits = waits;
        this.agenda = agenda;
        this.peers = peers;
        this.contexts = contexts;
        this.matcher = matcher;
    }

    /** From now on, {@code listener} hears of each long wait, with the ranks that could end it. */
    public void watch(Consumer<BitSet> listener) {
        onStall = listener;
        agenda.every(TICK_NS, this::tick);
    }

    /** By rank. */
    public List<Tally> tallies() {
        return peers.all().stream()
                .map(peer -> Tally.of(peer.connection))
                .filter(tally -> tally.messagesSent() + tally.messagesReceived() > 0)
                .sorted(Comparator.comparingInt(Tally::peer))
                .toList();
    }

    /** The first few messages that nobody has asked for. */
    public List<String> unreceived() {
        return Unreceived.describe(contexts, matcher);
    }

    /** For a rank whose lock cannot be had. Any thread may call it. */
    public static Snapshot busy(Predicate<Thread> ours) {
        return outside("busy inside Rankwire", new Census(Set.of(), ours), List.of());
    }

    /** {@code ours} says which threads could use the rank. */
    public Snapshot snapshot(Predicate<Thread> ours) {
        toldAwaited = null;
        noteProgress();
        List<Pending> pending = waits.toList();
        Set<Thread> waiting = new HashSet<>();
        for (Pending wait : pending) {
            if (wait.thread() != null) waiting.add(wait.thread());
        }
        // Under the lock, so that a thread which it finds idle has not sent anything since the counts were read.
        var census = new Census(waiting, ours);
        List<String> unreceived = unreceived();
        if (pending.isEmpty()) return outside("not waiting in Rankwire", census, unreceived);
        return waiting(pending, census, unreceived);
    }

    private static Snapshot outside(String activity, Census census, List<String> unreceived) {
        List<String> notes = new ArrayList<>(census.places());
        notes.addAll(unreceived);
        return Snapshot.of(activity, notes);
    }

    private Snapshot waiting(List<Pending> pending, Census census, List<String> unreceived) {
        List<Snapshot.Wait> shown =
                pending.stream().limit(MAX_WAITS).map(this::describe).toList();
        List<String> notes = new ArrayList<>();
        if (pending.size() > MAX_WAITS) notes.add("and " + (pending.size() - MAX_WAITS) + " more waits");
        if (pending.stream().allMatch(wait -> wait.thread() == null)) notes.addAll(census.places());
        List<String> active = census.active();
        if (!active.isEmpty()) notes.add("threads that could still send: " + String.join(", ", active));
        notes.addAll(unreceived);

        Awaited awaited = awaitedBy(pending);
        Map<Integer, Snapshot.Count> counts = new HashMap<>();
        for (Peer peer : peers.all()) {
            Connection with = peer.connection;
            var count = new Snapshot.Count(
                    with.envelopesSent + with.controlsSent, with.envelopesReceived + with.controlsReceived);
            if (count.sent() + count.received() > 0) counts.put(with.rank, count);
            boolean moving = (with.departure == null && peer.inbound.eager.missingBytes() > 0)
                    || !peer.inbound.rendezvous.isIdle()
                    || !peer.outbound.awaitsOnlyReceives();
            if (moving) awaited.anything();
            awaited.mark(count.sent());
        }
        boolean blocked = !awaited.isUncertain()
                && !census.anyComputes()
                && pending.stream().noneMatch(Pending::timed)
                && !agenda.isPumping();
        var block = blocked ? new Snapshot.Block(active, waits.canBreakCycle()) : null;
        if (waits.canBreakCycle()) notes.add("an exception that has left a try block waits behind this");
        return new Snapshot(shown, notes, awaited.ranks(), block, awaited.mark(), counts);
    }

    private Snapshot.Wait describe(Pending wait) {
        var awaited = new Awaited();
        wait.operation().addAwaited(awaited);
        String call = wait.operation().title();
        return new Snapshot.Wait(
                wait.thread() == null ? "a future of " + call : wait.polled() ? "polling for " + call : call,
                wait.thread() == null ? "" : Census.callerOf(wait.thread()),
                agenda.nanoTime() - wait.sinceNs(),
                awaited.ranks());
    }

    /** Collectives count even if nobody here waits for them, since they pass other ranks' data on. */
    private Awaited awaitedBy(List<Pending> pending) {
        var awaited = new Awaited();
        // A loop of polls may have other work, and is no suspect for a deadlock.
        if (pending.stream().anyMatch(Pending::polled)) return awaited;
        for (Pending wait : pending) {
            if (wait.operation().isDone()) awaited.anything();
            else wait.operation().addAwaited(awaited);
            awaited.mark(wait.sinceNs());
        }
        for (Context context : contexts.all()) {
            if (context.listener != null) context.listener.addAwaited(awaited);
        }
        awaited.addBystanders();
        return awaited;
    }

    private void noteProgress() {
        long progress = agenda.successes();
        for (Peer peer : peers.all()) progress += peer.connection.envelopesSent;
        waits.noteProgress(progress);
    }

    private void tick() {
        Observer observer = agenda.observer;
        if (observer != null) observer.tick();
        try {
            lookForStall();
        } catch (OutOfMemoryError programsOwn) {
            // Looking changes nothing, so the next tick will do.
        }
    }

    private void lookForStall() {
        noteProgress();
        if (agenda.nanoTime() - waits.earliestNs() < Monitor.STALL_NS) return;
        List<Pending> pending = waits.toList();
        if (pending.isEmpty()) return;
        long sinceNs = pending.getFirst().sinceNs();
        if (agenda.nanoTime() - sinceNs < Monitor.STALL_NS) return;
        BitSet awaited = awaitedBy(pending).ranks();
        if (sinceNs == toldSinceNs && awaited.equals(toldAwaited)) return;
        onStall.accept(awaited);
        toldSinceNs = sinceNs;
        toldAwaited = awaited;
    }
}
