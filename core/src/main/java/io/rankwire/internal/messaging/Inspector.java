package io.rankwire.internal.messaging;

import io.rankwire.internal.status.Census;
import io.rankwire.internal.status.Monitor;
import io.rankwire.internal.status.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks into an engine: notices its stalls, takes its snapshots, and reads its counters. */
public final class Inspector {
    private static final long TICK_NS = 1_000_000_000;
    private static final int MAX_WAITS = 8;

    private final Engine engine;
    private final EngineLock lock;
    private final Scheduler scheduler;

    /** Operations at whose end a callback runs, and since when. */
    private final Map<Operation, Long> futures = new LinkedHashMap<>();

    private final Operation.Listener forgetFuture = done -> futures.remove(done);
    private final PollingLoop loop = new PollingLoop();
    private final List<Runnable> cycleBreakers = new ArrayList<>();
    private Consumer<BitSet> onStall = _ -> {};

    /** The stall that was last told of. */
    private @Nullable BitSet toldAwaited;

    private long toldSinceNs;

    /** A thread's wait, or with no thread a future's. */
    private record Pending(@Nullable Thread thread, Operation operation, long sinceNs, boolean timed, boolean polled) {}

    Inspector(Engine engine, EngineLock lock, Scheduler scheduler) {
        this.engine = engine;
        this.lock = lock;
        this.scheduler = scheduler;
    }

    /** From now on, {@code listener} hears of each long wait, with the ranks that could end it. */
    public void watch(Consumer<BitSet> listener) {
        onStall = listener;
        engine.after(TICK_NS, this::tick);
    }

    /** Says that the application goes on when this pending operation is done, though no thread waits for it. */
    public void addFuture(Operation operation) {
        if (futures.putIfAbsent(operation, scheduler.nanoTime()) == null) operation.addListener(forgetFuture);
    }

    /** Has {@code giveUp} run if this rank turns out to be in a cycle of waits, until it is removed. */
    public void addCycleBreaker(Runnable giveUp) {
        cycleBreakers.add(giveUp);
    }

    public void removeCycleBreaker(Runnable giveUp) {
        cycleBreakers.remove(giveUp);
    }

    void missed(Operation operation) {
        loop.missed(operation, scheduler.nanoTime());
    }

    void breakCycle() {
        List.copyOf(cycleBreakers).forEach(Runnable::run);
    }

    void failFutures(Failure cause) {
        for (Operation operation : List.copyOf(futures.keySet())) engine.finish(operation, cause);
    }

    public List<Tally> tallies() {
        return engine.peersInContact().stream()
                .filter(peer -> peer.envelopesSent + peer.envelopesReceived + peer.offersTaken > 0)
                .map(Tally::of)
                .toList();
    }

    /** Takes the lock itself, and gives up on it after a second. {@code ours} says which threads could use the rank. */
    public Snapshot snapshot(Predicate<Thread> ours) {
        if (!lock.tryLock(TICK_NS)) return outside("busy inside Rankwire", new Census(Set.of(), ours), List.of());
        try {
            if (engine.isHalted()) return Snapshot.of(engine.halt.failure().detail());
            toldAwaited = null;
            loop.check(progress());
            List<Pending> pending = pending();
            Set<Thread> waiting = new HashSet<>();
            for (Pending wait : pending) {
                if (wait.thread != null) waiting.add(wait.thread);
            }
            // Under the lock, so that a thread which it finds idle has not sent anything since the counts were read.
            var census = new Census(waiting, ours);
            List<String> unreceived = Unreceived.describe(engine);
            if (pending.isEmpty()) return outside("not waiting in Rankwire", census, unreceived);
            return waiting(pending, census, unreceived);
        } finally {
            lock.unlock();
        }
    }

    private static Snapshot outside(String activity, Census census, List<String> unreceived) {
        List<String> notes = new ArrayList<>(census.places());
        notes.addAll(unreceived);
        return Snapshot.of(activity, notes);
    }

    private Snapshot waiting(List<Pending> pending, Census census, List<String> unreceived) {
        List<Snapshot.Wait> waits =
                pending.stream().limit(MAX_WAITS).map(this::describe).toList();
        List<String> notes = new ArrayList<>();
        if (pending.size() > MAX_WAITS) notes.add("and " + (pending.size() - MAX_WAITS) + " more waits");
        if (pending.stream().allMatch(wait -> wait.thread == null)) notes.addAll(census.places());
        List<String> active = census.active();
        if (!active.isEmpty()) notes.add("threads that could still send: " + String.join(", ", active));
        notes.addAll(unreceived);

        Awaited awaited = awaitedBy(pending);
        Map<Integer, Snapshot.Count> counts = new HashMap<>();
        for (Peer peer : engine.peersInContact()) {
            var count = new Snapshot.Count(
                    peer.envelopesSent + peer.controlsSent, peer.envelopesReceived + peer.controlsReceived);
            if (count.sent() + count.received() > 0) counts.put(peer.rank, count);
            if (peer.eagerReceived != peer.eagerBytes) awaited.anything();
            awaited.mark(count.sent());
        }
        boolean blocked = !awaited.uncertain
                && !census.anyComputes()
                && pending.stream().noneMatch(Pending::timed)
                && !engine.outbound.hasWork()
                && engine.rendezvous.transfers().stream().allMatch(Inspector::awaitsReceive);
        var block = blocked ? new Snapshot.Block(active, !cycleBreakers.isEmpty()) : null;
        if (!cycleBreakers.isEmpty()) notes.add("an exception that has left the window's try block waits behind this");
        return new Snapshot(waits, notes, awaited.ranks, block, awaited.mark, counts);
    }

    private static boolean awaitsReceive(Transfer transfer) {
        return transfer instanceof Send send && send.stage == Send.Stage.ANNOUNCED && !send.withdrawing;
    }

    private Snapshot.Wait describe(Pending wait) {
        var awaited = new Awaited(engine);
        wait.operation.addAwaited(awaited);
        String call = wait.operation.title();
        return new Snapshot.Wait(
                wait.thread == null ? "a future of " + call : wait.polled ? "polling for " + call : call,
                wait.thread == null ? "" : Census.callerOf(wait.thread),
                scheduler.nanoTime() - wait.sinceNs,
                awaited.ranks);
    }

    /** Collectives count even if nobody here waits for them, since they pass other ranks' data on. */
    private Awaited awaitedBy(List<Pending> pending) {
        var awaited = new Awaited(engine);
        // A loop of polls may have other work, and is no suspect for a deadlock.
        if (pending.stream().anyMatch(Pending::polled)) return awaited;
        for (Pending wait : pending) {
            if (wait.operation.isDone()) awaited.anything();
            else wait.operation.addAwaited(awaited);
            awaited.mark(wait.sinceNs);
        }
        for (Context context : engine.contexts.all()) {
            if (context.listener != null) context.listener.addAwaited(awaited);
        }
        awaited.addRevokers();
        return awaited;
    }

    /** The oldest first. */
    private List<Pending> pending() {
        List<Pending> all = new ArrayList<>();
        Operation polled = loop.operation;
        boolean between = loop.isRunning(scheduler.nanoTime());
        for (Waiter waiter : engine.waiters.toList()) {
            boolean looping = polled != null && waiter.thread.equals(loop.thread);
            between &= !looping;
            looping &= waiter.timed;
            all.add(new Pending(
                    waiter.thread, waiter.operation, looping ? loop.sinceNs : waiter.sinceNs, waiter.timed, looping));
        }
        if (polled != null && between) all.add(new Pending(loop.thread, polled, loop.sinceNs, true, true));
        futures.forEach((operation, sinceNs) -> all.add(new Pending(null, operation, sinceNs, false, false)));
        all.sort((one, other) -> Long.signum(one.sinceNs - other.sinceNs));
        return all;
    }

    private long progress() {
        long progress = engine.successes;
        for (Peer peer : engine.peersInContact()) progress += peer.envelopesSent;
        return progress;
    }

    private void tick() {
        engine.after(TICK_NS, this::tick);
        Observer observer = engine.observer;
        if (observer != null) observer.tick();
        loop.check(progress());
        long sinceNs = engine.waiters.earliestNs(scheduler.nanoTime());
        if (loop.operation != null) sinceNs = Math.min(sinceNs, loop.sinceNs);
        if (!futures.isEmpty())
            sinceNs = Math.min(sinceNs, futures.values().iterator().next());
        if (scheduler.nanoTime() - sinceNs < Monitor.STALL_NS) return;
        List<Pending> pending = pending();
        if (pending.isEmpty()) return;
        sinceNs = pending.getFirst().sinceNs;
        if (scheduler.nanoTime() - sinceNs < Monitor.STALL_NS) return;
        BitSet awaited = awaitedBy(pending).ranks;
        if (sinceNs == toldSinceNs && awaited.equals(toldAwaited)) return;
        toldSinceNs = sinceNs;
        toldAwaited = awaited;
        onStall.accept(awaited);
    }
}
