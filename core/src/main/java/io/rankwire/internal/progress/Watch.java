package io.rankwire.internal.progress;

import io.rankwire.internal.transport.endpoint.Poller;
import org.jspecify.annotations.Nullable;

/** The one thread that sleeps on the armed transports for all. Only {@link #wake} may be called without the lock. */
final class Watch {
    /** No sleep is longer, so timers set meanwhile are late by no more than this. */
    private static final long MAX_SLEEP_NS = 500_000_000;

    private final Poller poller;
    private final Agenda agenda;
    private final Scheduler scheduler;
    private volatile @Nullable Thread watcher;

    Watch(Poller poller, Agenda agenda, Scheduler scheduler) {
        this.poller = poller;
        this.agenda = agenda;
        this.scheduler = scheduler;
    }

    /** Has the transports wake a thread. Returns how long it may sleep, which is 0 if there is work already. */
    long arm(Thread sleeper) {
        watcher = sleeper;
        long limitNs = Math.min(poller.arm(), MAX_SLEEP_NS);
        return Math.min(limitNs, agenda.arm(scheduler.nanoTime()));
    }

    boolean isArmed() {
        return watcher != null;
    }

    void disarm() {
        if (watcher == null) return;
        watcher = null;
        poller.disarm();
    }

    void disarmFor(Thread sleeper) {
        if (sleeper.equals(watcher)) disarm();
    }

    /** Returns whether there was a sleeper. */
    boolean wake() {
        Thread sleeper = watcher;
        if (sleeper != null) scheduler.unpark(sleeper);
        return sleeper != null;
    }
}
