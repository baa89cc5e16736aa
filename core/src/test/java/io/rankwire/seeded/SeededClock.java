package io.rankwire.seeded;

import io.rankwire.internal.progress.Scheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;

/**
 * Virtual time, in which one thread runs at a time. A thread runs until it parks, and wakes after a seeded delay, so
 * a seed fixes the whole interleaving.
 */
final class SeededClock implements Scheduler {
    private static final long LIMIT_NS = 300_000_000_000L;

    private final SplittableRandom random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::dueNs).thenComparingLong(Event::order));
    private final Map<Thread, Actor> actors = new ConcurrentHashMap<>();
    private final CountDownLatch over = new CountDownLatch(1);
    private final IntPredicate frozen;
    private final List<Actor> onIce = new ArrayList<>();
    private volatile Actor current;
    private Actor next;
    private boolean started;
    private boolean pauses = true;
    private long nowNs;
    private long order;

    private record Event(long dueNs, long order, Runnable action) {}

    private static final class Actor {
        Thread thread;
        String name;
        int rank;
        boolean parked = true;
        boolean permit;
        long parks;
    }

    /** Threads of a rank that is {@code frozen} do not wake before {@link #thaw}. */
    SeededClock(SplittableRandom random, IntPredicate frozen) {
        this.random = random;
        this.frozen = frozen;
    }

    /** Has all delays be microseconds. */
    SeededClock withoutPauses() {
        pauses = false;
        return this;
    }

    /** Mostly microseconds, and now and then long enough for every timer of the protocols. */
    long delayNs() {
        int dice = pauses ? random.nextInt(1000) : 999;
        return random.nextLong(dice == 0 ? 900_000_000 : dice < 30 ? 2_000_000 : 20_000);
    }

    void after(long delayNs, Runnable action) {
        events.add(new Event(nowNs + delayNs, order++, action));
    }

    /** Makes a thread, which runs no sooner than {@link #run}. */
    Thread spawn(String name, int rank, Runnable body) {
        var actor = new Actor();
        actor.name = name;
        actor.rank = rank;
        actor.thread = Thread.ofVirtual().name(name).unstarted(() -> {
            awaitTurn(actor);
            try {
                body.run();
            } finally {
                actors.remove(actor.thread);
                handOver();
            }
        });
        actors.put(actor.thread, actor);
        actor.thread.start();
        if (started) wakeAfter(actor, delayNs());
        return actor.thread;
    }

    /** Returns whether all threads ended within the limit of virtual time. */
    boolean run() throws InterruptedException {
        started = true;
        actors.values().stream()
                .sorted(Comparator.comparing(actor -> actor.name))
                .forEach(actor -> wakeAfter(actor, delayNs()));
        handOver();
        over.await();
        return actors.isEmpty();
    }

    void thaw() {
        for (Actor actor : onIce) wakeAfter(actor, 0);
        onIce.clear();
    }

    @Override
    public long nanoTime() {
        return nowNs;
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
    public boolean isVirtual() {
        return true;
    }

    @Override
    public void park(long nanos) {
        Actor actor = actors.get(Thread.currentThread());
        actor.parked = true;
        wakeAfter(actor, actor.permit ? delayNs() : Math.min(nanos, 2 * LIMIT_NS));
        actor.permit = false;
        handOver();
        awaitTurn(actor);
    }

    @Override
    public void unpark(Thread thread) {
        Actor actor = actors.get(thread);
        if (actor == null || !started) return;
        if (actor.parked) wakeAfter(actor, delayNs());
        else actor.permit = true;
    }

    @Override
    public Thread startBackground(String name, Runnable loop) {
        Actor starter = actors.get(Thread.currentThread());
        return spawn(
                name,
                starter != null ? starter.rank : Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)),
                loop);
    }

    private void wakeAfter(Actor actor, long delayNs) {
        long park = actor.parks;
        after(delayNs, () -> {
            if (!actor.parked || actor.parks != park) return;
            if (frozen.test(actor.rank)) {
                onIce.add(actor);
                return;
            }
            actor.parked = false;
            actor.parks++;
            next = actor;
        });
    }

    private void handOver() {
        next = null;
        while (next == null && !actors.isEmpty() && !events.isEmpty() && nowNs < LIMIT_NS) {
            Event event = events.remove();
            nowNs = event.dueNs;
            event.action.run();
        }
        Actor chosen = next;
        current = chosen;
        if (chosen == null) over.countDown();
        else if (!chosen.thread.equals(Thread.currentThread())) LockSupport.unpark(chosen.thread);
    }

    private void awaitTurn(Actor actor) {
        while (!actor.equals(current)) LockSupport.park();
    }
}
