package io.rankwire.internal.progress;

import io.rankwire.internal.transport.endpoint.Endpoints;
import java.util.function.Consumer;

/**
 * The way in and out of one rank's state, which is a machine that never blocks, and that whichever thread is inside
 * drives.
 *
 * <p>Callers bracket their use with {@link #enter()} and {@link #leave()}. Only {@link #await} and {@link #giveWay} let go
 * of the lock in between. An {@link Error} in between may have left anything half done, so they pass it to {@link
 * #fail}.
 */
public final class Engine {
    /** From this size, a transfer that is left behind wakes the background thread at once. */
    private static final long HURRY_BYTES = 1 << 20;

    /** What an empty poll takes of virtual time. */
    private static final long VIRTUAL_POLL_NS = 250;

    private final Endpoints endpoints;
    private final Scheduler scheduler;
    private final boolean oversubscribed;
    private final EngineLock lock = new EngineLock();
    private final Halt halt = new Halt();
    private final Agenda agenda;
    private final ProgressLoop loop;
    private final Watch watch;
    private final Waiters waiters;
    private final Waits waits;
    private final Background background;

    /** {@code oversubscribed} says that ranks outnumber cores. */
    public Engine(Endpoints endpoints, Scheduler scheduler, boolean oversubscribed) {
        this.endpoints = endpoints;
        this.scheduler = scheduler;
        this.oversubscribed = oversubscribed;
        agenda = new Agenda(scheduler, halt);
        loop = new ProgressLoop(endpoints.poller(), agenda, halt);
        watch = new Watch(endpoints.poller(), agenda, scheduler);
        waiters = new Waiters(loop, watch, agenda, halt, lock, scheduler);
        waits = new Waits(waiters, agenda);
        background = new Background(loop, watch, waiters, halt, lock, scheduler, this::seal);
    }

    /** Starts the background thread. {@code onFailure} hears of what has halted the engine. Needs no lock. */
    public void start(Alarm alarm, Consumer<Throwable> onFailure) {
        halt.reportTo(onFailure);
        background.start(endpoints.self());
        alarm.attach(this::wake);
    }

    public Agenda agenda() {
        return agenda;
    }

    public Halt halt() {
        return halt;
    }

    public Waiters waiters() {
        return waiters;
    }

    public Waits waits() {
        return waits;
    }

    /** Whether no thread waits, and no operation was left to the engine. */
    public boolean isIdle() {
        return waiters.count() == 0 && !agenda.hasDetachedOperations();
    }

    public void enter() {
        if (lock.tryLock() || (halt.isSet() && lock.isHeldByThisThread())) return;
        lock.lock();
    }

    /** For a thread of the library's own, which must not get stuck behind the program's. */
    public boolean tryEnter(long timeoutNs) {
        return lock.tryLock(timeoutNs);
    }

    /** Makes sure that somebody attends to what is left behind, and lets go of the lock. */
    public void leave() {
        if (halt.cause != null) {
            leaveHalted();
            return;
        }
        try {
            if (waiters.count() > 0 || (!background.looksSoon() && loop.hasUnattendedWork())) handOver();
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.unlock();
        }
    }

    /** Lets go of the lock for a caller that has only looked, so that an error of its own halts nothing. */
    public void leaveUnchanged() {
        lock.unlock();
    }

    /** Halts the engine, for a caller that throws the result. Allocates nothing, and calls nothing. */
    public <T extends Throwable> T fail(T error) {
        if (halt.cause == null) halt.cause = error;
        halt.shown = true;
        halt.closing = true;
        return error;
    }

    /** Halts the engine for an error on one of the library's own threads. Needs no lock, and allocates nothing. */
    public void failed(Throwable error) {
        halt.set(error);
        background.summon();
    }

    /** Halts the engine because the job is over. Needs no lock. */
    public void ended(String reason) {
        failed(new Halt.JobOver(reason));
    }

    /** Has an action run under the lock, at once if it is urgent and otherwise at the next poll. Needs no lock. */
    public void post(Runnable action, boolean urgent) {
        if (agenda.post(action) && !watch.wake() && urgent) background.summon();
    }

    /** Says that the caller will not wait for an operation, of about this many bytes, that it is about to start. */
    public void detach(Operation operation, long bytes) {
        agenda.detach(operation);
        if (bytes >= HURRY_BYTES) background.hurry();
    }

    /** Has the background thread take over now, for a caller that is about to wait outside the library. */
    public void summonBackground() {
        background.summon();
    }

    /** Drives progress until the operation is done, the time is up, or the thread is interrupted and may be. */
    public void await(Operation operation, long timeoutNs, boolean interruptible) {
        if (operation.isDone()) return;
        if (halt.cause == null) waiters.await(operation, timeoutNs, interruptible);
        if (halt.cause != null) halt.check(operation.title());
    }

    /** Drives progress for some microseconds at most, or until the operation is done. */
    public void awaitBriefly(Operation operation) {
        waiters.awaitBriefly(operation);
    }

    /** Drives progress for some microseconds at most, or until there is anything to do. Returns whether there was. */
    public boolean awaitWorkBriefly() {
        return waiters.awaitWorkBriefly();
    }

    /** Drives progress once, for a caller that does not wait. Returns whether there was anything to do. */
    public boolean poll() {
        loop.runTimers(scheduler.nanoTime());
        if (waiters.count() == 0) watch.disarm();
        return loop.progress(true) > 0;
    }

    /** After an empty {@link #poll()}: a caller that polls in a loop must not keep its peers from running. */
    public void giveWay() {
        if (!oversubscribed && !scheduler.isVirtual()) return;
        lock.unlock();
        if (scheduler.isVirtual()) scheduler.park(VIRTUAL_POLL_NS);
        else scheduler.giveWay(0, 0);
        lock.lock();
    }

    /** From now on nothing new starts. Progress goes on until {@link #closeTransports}. */
    public void beginClosing() {
        halt.closing = true;
    }

    public void closeTransports() {
        watch.disarm();
        endpoints.poller().close();
    }

    /** Frees everything, whether or not the engine has halted. */
    public void close() {
        try {
            halt.report();
            if (halt.isSet()) seal();
        } finally {
            halt.sealed = true;
            background.stop();
            closeTransports();
            agenda.clear();
        }
    }

    /** An error may have struck while a waiting thread had let go of the lock. */
    private void leaveHalted() {
        if (lock.isHeldByThisThread()) lock.unlock();
        background.summon();
        halt.awaitSeal(scheduler);
    }

    /** After a halt: shuts peers and devices out of this rank's memory, and then ends all waits. */
    private void seal() {
        if (!halt.sealed) endpoints.disconnectAll();
        halt.sealed = true;
        waits.endAll(halt.failure());
    }

    private void handOver() {
        if (waiters.pollers() > 0) return;
        if (watch.isArmed()) {
            if (loop.hasOwnWork()) watch.wake();
        } else if (waiters.count() > 0) {
            waiters.wakeOne();
        } else if (!loop.hasStopped()) {
            background.alert();
        }
    }

    private void wake() {
        if (!watch.wake()) background.summon();
    }
}
