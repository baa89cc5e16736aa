package io.rankwire.internal.progress;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * What the layers above ask of the engine without waiting: to run their tasks, pumps and timers, and to end their
 * operations.
 */
public final class Agenda {
    private final Scheduler scheduler;
    private final Halt halt;
    private final List<Pump> pumps = new ArrayList<>();
    private final ArrayDeque<Task> ready = new ArrayDeque<>();
    private final List<Task> polled = new ArrayList<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
    private volatile boolean hasEvents;
    private long timersSet;
    private int detachedOperations;
    private long successes;

    /** Set when something finishes that a thread or a task waits for, so that a transport can cut its poll short. */
    public boolean callerCanGoOn;

    /** Null unless something listens. */
    public @Nullable Observer observer;

    private static final class Timer implements Comparable<Timer> {
        final Runnable action;

        /** 0 for one that runs once. */
        final long periodNs;

        long dueNs;
        long order;

        Timer(Runnable action, long periodNs) {
            this.action = action;
            this.periodNs = periodNs;
        }

        @Override
        public int compareTo(Timer other) {
            return dueNs != other.dueNs ? Long.signum(dueNs - other.dueNs) : Long.compare(order, other.order);
        }
    }

    Agenda(Scheduler scheduler, Halt halt) {
        this.scheduler = scheduler;
        this.halt = halt;
    }

    public long nanoTime() {
        return scheduler.nanoTime();
    }

    /** Whether the engine is closing, closed or halted, and so starts nothing more. */
    public boolean isClosing() {
        return halt.closing;
    }

    /** Throws if the engine has halted. */
    public void checkRunning(String call) {
        halt.check(call);
    }

    /** Tells the observer, if there is one, of an operation that is about to start. */
    public void starting(Operation operation) {
        if (observer != null) observer.started(operation, !operation.detached);
    }

    /** Says that no thread will wait for an operation that is about to start. */
    public void detach(Operation operation) {
        operation.detached = true;
        detachedOperations++;
    }

    /** The same, for an operation that has no object so far. It ends in {@link #finishUnmade}, or else gets one in {@link #adopt}. */
    public void detachUnmade() {
        detachedOperations++;
    }

    public void finishUnmade() {
        detachedOperations--;
        successes++;
    }

    public void adopt(Operation operation) {
        operation.detached = true;
    }

    public void finish(Operation operation) {
        if (operation.failure() == null) successes++;
        if (operation.detached) {
            operation.detached = false;
            detachedOperations--;
        } else if (!operation.isStep()) {
            callerCanGoOn = true;
        }
        operation.markDone();
    }

    public void finish(Operation operation, Failure cause) {
        operation.noteFailure(cause);
        finish(operation);
    }

    /** Counts a call that has ended well without becoming an operation. */
    public void succeeded() {
        successes++;
    }

    /** How many operations have ended well. */
    public long successes() {
        return successes;
    }

    /** Has a task advance once, soon. */
    public void runOnce(Task task) {
        callerCanGoOn = true;
        ready.add(task);
    }

    /** Has a task advance in every pass. */
    public void keepPolling(Task task) {
        polled.add(task);
    }

    public void stopPolling(Task task) {
        polled.remove(task);
    }

    public void keepPumping(Pump pump) {
        if (pump.listed) return;
        pump.listed = true;
        pumps.add(pump);
    }

    /** Whether frames wait to leave. */
    public boolean isPumping() {
        return !pumps.isEmpty();
    }

    public void after(long delayNs, Runnable action) {
        set(new Timer(action, 0), delayNs);
    }

    /** Repeats without allocating, so that an idle rank outlasts a full heap. */
    public void every(long periodNs, Runnable action) {
        set(new Timer(action, periodNs), periodNs);
    }

    private void set(Timer timer, long delayNs) {
        timer.dueNs = scheduler.nanoTime() + delayNs;
        timer.order = timersSet++;
        timers.add(timer);
    }

    /** Runs an action once the transport's poll that is under way has returned. */
    public void afterPoll(Runnable action) {
        post(action);
    }

    boolean hasDetachedOperations() {
        return detachedOperations > 0;
    }

    private int pump() {
        int work = 0;
        for (int i = pumps.size() - 1; i >= 0; i--) {
            Pump pump = pumps.get(i);
            work += pump.pump();
            if (!pump.hasWork()) {
                pump.listed = false;
                pumps.set(i, pumps.getLast());
                pumps.removeLast();
            }
        }
        return work;
    }

    /** Any thread may call, without the lock. Returns false if an earlier event has yet to be seen. */
    boolean post(Runnable event) {
        events.add(event);
        if (hasEvents) return false;
        hasEvents = true;
        return true;
    }

    boolean hasWork() {
        return !pumps.isEmpty() || !ready.isEmpty() || !polled.isEmpty() || hasEvents;
    }

    public int advanceTasks() {
        int work = 0;
        if (!ready.isEmpty()) {
            for (int left = ready.size(); left > 0; left--)
                work += 1 + ready.remove().advance();
        }
        // A task may remove itself or others. One that is skipped for that gets its turn in the next pass.
        for (int i = 0; i < polled.size(); i++) work += polled.get(i).advance();
        return work;
    }

    int advance() {
        int work = pumps.isEmpty() ? 0 : pump();
        work += advanceTasks();
        if (hasEvents) {
            hasEvents = false;
            for (Runnable event = events.poll(); event != null; event = events.poll(), work++) event.run();
        }
        return work;
    }

    void runTimers(long nowNs) {
        while (!timers.isEmpty() && timers.peek().dueNs - nowNs <= 0) {
            Timer timer = timers.remove();
            if (timer.periodNs > 0) set(timer, timer.periodNs);
            timer.action.run();
        }
    }

    /** How long a sleep may last. */
    long arm(long nowNs) {
        if (!ready.isEmpty() || hasEvents) return 0;
        long limitNs = timers.isEmpty() ? Long.MAX_VALUE : Math.max(0, timers.peek().dueNs - nowNs);
        for (int i = 0; i < polled.size(); i++)
            limitNs = Math.min(limitNs, polled.get(i).arm());
        return limitNs;
    }

    void clear() {
        pumps.clear();
        ready.clear();
        polled.clear();
        timers.clear();
    }
}
