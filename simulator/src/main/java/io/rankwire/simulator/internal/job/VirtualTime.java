package io.rankwire.simulator.internal.job;

import io.rankwire.internal.progress.Scheduler;
import io.rankwire.simulator.internal.sim.Subnet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The ranks' clock. It stands still while any of their threads runs, and moves to the next event once all wait.
 *
 * <p>A thread that waits outside the library, as on a future or in a sleep, does not hold up the fabric. But it may come
 * back at any moment, so meanwhile a time-out is reached no sooner than it would be in real time.
 */
final class VirtualTime implements Scheduler {
    /** Time for a thread that was woken outside the library to be seen running. */
    private static final long SETTLE_MS = 2;

    /** A job that has sent nothing for this long is probably stuck, and goes on in real time to spare the processor. */
    private static final long QUIET_NS = 120_000_000_000L;

    /** A thread that is blocked on a monitor for this many looks is taken to wait for one that is parked. */
    private static final int BLOCKED_LOOKS = 50;

    /** Its monitor guards all of this. */
    private final Subnet subnet;

    private final ThreadGroup group;
    private final Map<Thread, Actor> actors = new HashMap<>();
    private final Set<Actor> awake = new HashSet<>();
    private final TreeSet<Actor> sleepers = new TreeSet<>(
            Comparator.comparingLong((Actor actor) -> actor.dueNs).thenComparingLong(actor -> actor.thread.threadId()));
    private int holds;
    private int outside;
    private long wakeUps;
    private long lastTrafficNs;
    private volatile long nowNs;

    private static final class Actor {
        final Thread thread;
        long dueNs;
        boolean permit;

        /** From parking until it runs again. */
        boolean inside;

        volatile boolean parked;

        Actor(Thread thread) {
            this.thread = thread;
        }
    }

    /** Time stands still until {@link #release} has been called {@code holds} times. */
    VirtualTime(Subnet subnet, ThreadGroup group, int holds) {
        this.subnet = subnet;
        this.group = group;
        this.holds = holds;
    }

    void release() {
        synchronized (subnet) {
            holds--;
        }
    }

    /** Starts a thread that time waits for. */
    Thread start(Thread.Builder builder, Runnable body) {
        Thread thread = builder.unstarted(() -> {
            try {
                body.run();
            } finally {
                synchronized (subnet) {
                    awake.remove(actors.remove(Thread.currentThread()));
                    subnet.notifyAll();
                }
            }
        });
        synchronized (subnet) {
            actor(thread);
            thread.start();
        }
        return thread;
    }

    /** Moves time on, on this thread, until the condition holds. */
    void drive(BooleanSupplier finished) throws InterruptedException {
        synchronized (subnet) {
            for (int looks = 0; !finished.getAsBoolean(); ) {
                if (holds == 0 && allWait(looks++ > BLOCKED_LOOKS) && step()) looks = 0;
                else subnet.wait(1);
            }
        }
    }

    @Override
    public long nanoTime() {
        return nowNs;
    }

    @Override
    public boolean isVirtual() {
        return true;
    }

    @Override
    public int spins() {
        return 0;
    }

    @Override
    public boolean giveWay(long idleNs, int turns) {
        return false;
    }

    @Override
    public void park(long nanos) {
        Actor actor;
        synchronized (subnet) {
            actor = actor(Thread.currentThread());
            boolean permitted = actor.permit;
            actor.permit = false;
            if (permitted || nanos <= 0) return;
            actor.dueNs = nowNs + Math.min(nanos, Long.MAX_VALUE / 2);
            actor.inside = true;
            actor.parked = true;
            awake.remove(actor);
            sleepers.add(actor);
            if (awake.size() <= outside) subnet.notifyAll();
        }
        while (actor.parked && !actor.thread.isInterrupted()) LockSupport.park(this);
        synchronized (subnet) {
            wake(actor);
            actor.inside = false;
        }
    }

    @Override
    public void unpark(Thread thread) {
        synchronized (subnet) {
            if (!thread.isAlive()) return;
            Actor actor = actor(thread);
            if (actor.parked) wake(actor);
            else actor.permit = true;
        }
    }

    @Override
    public Thread startBackground(String name, Runnable loop) {
        return start(Thread.ofPlatform().name(name).daemon(), loop);
    }

    private Actor actor(Thread thread) {
        Actor actor = actors.get(thread);
        if (actor == null) {
            actor = new Actor(thread);
            actors.put(thread, actor);
            awake.add(actor);
        }
        return actor;
    }

    private void wake(Actor actor) {
        if (!actor.parked) return;
        sleepers.remove(actor);
        awake.add(actor);
        actor.parked = false;
        wakeUps++;
        LockSupport.unpark(actor.thread);
    }

    private boolean allWait(boolean blockedWaits) {
        awake.removeIf(actor -> !actor.thread.isAlive() && actors.remove(actor.thread) != null);
        for (Actor actor : awake) {
            Thread.State state = actor.thread.getState();
            if (actor.inside || state == Thread.State.RUNNABLE || (state == Thread.State.BLOCKED && !blockedWaits))
                return false;
        }
        outside = awake.size();
        return true;
    }

    /** Returns false if nothing is left to happen. */
    private boolean step() throws InterruptedException {
        double trafficNs = subnet.nextNs();
        double nextNs =
                Math.min(trafficNs, sleepers.isEmpty() ? Double.POSITIVE_INFINITY : (double) sleepers.first().dueNs);
        if (nextNs == Double.POSITIVE_INFINITY) return false;
        if (nextNs == trafficNs) lastTrafficNs = nowNs;
        else if (!mayReachTimer((long) nextNs - nowNs)) return true;
        nowNs = Math.max(nowNs, (long) nextNs);
        subnet.advance(nextNs);
        while (!sleepers.isEmpty() && sleepers.first().dueNs <= nowNs) wake(sleepers.first());
        return true;
    }

    /** Returns false if a thread came back first. */
    private boolean mayReachTimer(long delayNs) throws InterruptedException {
        boolean unseenWork = outside > 0 || group.activeCount() > actors.size();
        if (!unseenWork && nowNs - lastTrafficNs < QUIET_NS) return true;
        long before = wakeUps;
        int sleeping = sleepers.size();
        for (long left = SETTLE_MS + delayNs / 1_000_000; left > 0; left--) {
            subnet.wait(1);
            if (wakeUps != before
                    || sleepers.size() != sleeping
                    || subnet.nextNs() < (double) (nowNs + delayNs)
                    || !allWait(false)) return false;
        }
        return true;
    }
}
