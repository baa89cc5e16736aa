package io.rankwire.internal.progress;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait in the library, and how they wait: each polls for all of them, then gives way, then sleeps.
 *
 * <p>Whoever goes to sleep last arms the transports and is woken for all. A thread that leaves while others sleep wakes
 * one of them to take over.
 */
public final class Waiters {
    /** More would only fight over the lock. Two let a newcomer poll beside a thread that waits for long. */
    private static final int MAX_POLLERS = 2;

    /** A thread that always finds work still looks at the clock after this many passes. */
    private static final int PASSES_PER_CHECK = 256;

    private static final int SPARES = 64;

    /** Where ranks share cores, nearly all short collectives end within so many turns. */
    private static final int UNPOLLED_TURNS = 4;

    private static final int MAX_PAUSED_TURNS = 64;

    /** A yield that takes longer has let another thread run; alone it takes under 1 µs. */
    private static final long LONE_YIELD_NS = 4_000;

    private final ProgressLoop loop;
    private final Watch watch;
    private final Agenda agenda;
    private final Halt halt;
    private final EngineLock lock;
    private final Scheduler scheduler;
    private final int fullSpins;
    private final boolean virtual;
    private final ArrayDeque<Waiter> spare = new ArrayDeque<>();
    private @Nullable Waiter first;
    private int count;
    private int sleepers;

    /** None while the core is shared, with a compiler thread or with the very rank that is awaited. */
    private int spins;

    Waiters(ProgressLoop loop, Watch watch, Agenda agenda, Halt halt, EngineLock lock, Scheduler scheduler) {
        this.loop = loop;
        this.watch = watch;
        this.agenda = agenda;
        this.halt = halt;
        this.lock = lock;
        this.scheduler = scheduler;
        this.fullSpins = scheduler.spins();
        this.spins = fullSpins;
        this.virtual = scheduler.isVirtual();
    }

    int count() {
        return count;
    }

    int pollers() {
        return count - sleepers;
    }

    /** Returns when the operation is done, the time is up, or the thread is interrupted and may be. */
    void await(Operation operation, long timeoutNs, boolean interruptible) {
        if (awaitBriefly(operation)) return;
        if (CommonPool.hasThisThread()) CommonPool.block(() -> awaitAtLength(operation, timeoutNs, interruptible));
        else awaitAtLength(operation, timeoutNs, interruptible);
    }

    private void awaitAtLength(Operation operation, long timeoutNs, boolean interruptible) {
        Waiter waiter = join(operation);
        waiter.timed = timeoutNs != Long.MAX_VALUE;
        try {
            if (waitAs(waiter, timeoutNs, interruptible)) waiter.thread.interrupt();
        } finally {
            if (waiter.awaited != null) sample(waiter, scheduler.nanoTime());
            part(waiter);
        }
    }

    /** Whether the caller may wait by {@link #pause} alone: nothing else is under way that needs its polls. */
    public boolean isIdle() {
        return count == 0 && agenda.observer == null && !loop.hasUnattendedWork();
    }

    /**
     * Waits for a moment without letting go of the lock, for a caller that watches shared memory itself. Returns false if it
     * should wait for an operation instead, because this is taking long or there is other work.
     *
     * @param earlier how many pauses the caller has made in this wait
     */
    public boolean pause(int earlier) {
        if (earlier < spins) {
            Thread.onSpinWait();
            return true;
        }
        int turns = earlier - spins;
        if (turns >= MAX_PAUSED_TURNS || virtual || lock.isWanted()) return false;
        if (turns >= UNPOLLED_TURNS && loop.progress(true) > 0) return false;
        return scheduler.giveWay(0, turns);
    }

    boolean awaitBriefly(Operation operation) {
        watch.disarm();
        return pollers() < MAX_POLLERS && spin(operation);
    }

    /** Polls without letting go of the lock, until there is work or for a moment. Returns whether there was any. */
    boolean awaitWorkBriefly() {
        watch.disarm();
        for (int idle = 0; idle <= spins && pollers() < MAX_POLLERS && !lock.isWanted(); idle++) {
            if (loop.progress(idle == spins) > 0) return true;
            Thread.onSpinWait();
        }
        return false;
    }

    /** Polls without letting go of the lock, and returns whether the operation is done. */
    private boolean spin(Operation operation) {
        for (int idle = 0, passes = 0; !operation.isDone(); passes++) {
            if (idle > spins || passes == PASSES_PER_CHECK + spins || (passes > 0 && lock.isWanted())) return false;
            if (loop.progress(idle == spins) > 0) idle = 0;
            else if (++idle <= spins) Thread.onSpinWait();
        }
        return true;
    }

    /** Returns whether it swallowed an interrupt. */
    private boolean waitAs(Waiter waiter, long timeoutNs, boolean interruptible) {
        Operation operation = waiter.operation;
        boolean interrupted = false;
        long idleSinceNs = waiter.sinceNs;
        int turns = 0;
        for (long nowNs = idleSinceNs; ; nowNs = scheduler.nanoTime()) {
            loop.runTimers(nowNs);
            if (agenda.observer != null) sample(waiter, nowNs);
            long leftNs = timeoutNs - (nowNs - waiter.sinceNs);
            if (operation.isDone() || halt.isSet() || leftNs <= 0 || (interruptible && waiter.thread.isInterrupted()))
                return interrupted;

            boolean needed = pollers() <= MAX_POLLERS;
            lock.unlock();
            boolean keepPolling = needed && scheduler.giveWay(nowNs - idleSinceNs, turns++);
            lock.lock();
            if (keepPolling && fullSpins > 0) spins = scheduler.nanoTime() - nowNs > LONE_YIELD_NS ? 0 : fullSpins;

            boolean worked = loop.progress(true) > 0;
            if (!worked && !keepPolling && !operation.isDone() && !halt.isSet()) {
                if (!interruptible) interrupted |= Thread.interrupted(); // Or parking would not last.
                worked = sleep(waiter, leftNs);
            }
            if (worked) {
                if (spin(operation)) return interrupted;
                idleSinceNs = scheduler.nanoTime();
                turns = 0;
            }
        }
    }

    /** Returns whether there was work on waking. */
    private boolean sleep(Waiter waiter, long leftNs) {
        long limitNs = pollers() > 1 ? Long.MAX_VALUE : watch.arm(waiter.thread);
        if (limitNs > 0) {
            sleepers++;
            waiter.operation.addListener(waiter);
            lock.unlock();
            scheduler.park(Math.min(limitNs, leftNs));
            lock.lock();
            waiter.operation.removeListener(waiter);
            sleepers--;
        }
        watch.disarm();
        return loop.progress(true) > 0;
    }

    /** Charges the time since the last look to the ranks that were awaited then. */
    private void sample(Waiter waiter, long nowNs) {
        Observer observer = agenda.observer;
        boolean oneRank = waiter.operation.awaitsOneRank();
        var awaited = new Awaited();
        if (oneRank || !waiter.operation.isDone()) waiter.operation.addAwaited(awaited);
        BitSet earlier = waiter.awaited;
        waiter.awaited = awaited.ranks();
        // A wildcard's wait is charged to its sender, once that is known.
        if (earlier != null && oneRank && awaited.ranks().cardinality() != 1) return;
        if (earlier != null && observer != null) {
            observer.waited(oneRank ? awaited.ranks() : earlier, nowNs - waiter.sampledNs);
        }
        waiter.sampledNs = nowNs;
    }

    /** When the oldest wait began, or {@code nowNs} if there is none. */
    long earliestNs(long nowNs) {
        long earliestNs = nowNs;
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) {
            if (waiter.sinceNs - earliestNs < 0) earliestNs = waiter.sinceNs;
        }
        return earliestNs;
    }

    /** Wakes a sleeper, of which there is one, to poll for the rest. */
    void wakeOne() {
        if (first != null) scheduler.unpark(first.thread);
    }

    void wakeAll() {
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) scheduler.unpark(waiter.thread);
    }

    /** Whether a thread waits in the library, and so cannot free its memory. */
    public boolean includes(Thread thread) {
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) {
            if (waiter.thread.equals(thread)) return true;
        }
        return false;
    }

    List<Waiter> toList() {
        List<Waiter> all = new ArrayList<>();
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) all.add(waiter);
        return all;
    }

    private Waiter join(Operation operation) {
        Waiter waiter = spare.isEmpty() ? new Waiter(scheduler) : spare.pop();
        waiter.thread = Thread.currentThread();
        waiter.operation = operation;
        waiter.sinceNs = scheduler.nanoTime();
        waiter.previous = null;
        waiter.next = first;
        if (first != null) first.previous = waiter;
        first = waiter;
        count++;
        return waiter;
    }

    private void part(Waiter waiter) {
        if (waiter.previous == null) first = waiter.next;
        else waiter.previous.next = waiter.next;
        if (waiter.next != null) waiter.next.previous = waiter.previous;
        count--;
        waiter.operation = Operation.FINISHED;
        waiter.awaited = null;
        if (spare.size() < SPARES) spare.push(waiter);
    }
}
