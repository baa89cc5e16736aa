package io.rankwire.internal.messaging;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The engine's work other than moving frames: tasks, timers, and events from other threads. */
final class Agenda {
    private final ArrayDeque<Task> ready = new ArrayDeque<>();
    private final List<Task> polled = new ArrayList<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
    private volatile boolean hasEvents;
    private long timersSet;

    private record Timer(long dueNs, long order, Runnable action) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return dueNs != other.dueNs ? Long.signum(dueNs - other.dueNs) : Long.compare(order, other.order);
        }
    }

    void runOnce(Task task) {
        ready.add(task);
    }

    void keepPolling(Task task) {
        polled.add(task);
    }

    void stopPolling(Task task) {
        polled.remove(task);
    }

    void at(long dueNs, Runnable action) {
        timers.add(new Timer(dueNs, timersSet++, action));
    }

    /** Any thread may call, without the lock. Returns false if an earlier event has yet to be seen. */
    boolean post(Runnable event) {
        events.add(event);
        if (hasEvents) return false;
        hasEvents = true;
        return true;
    }

    boolean hasWork() {
        return !ready.isEmpty() || !polled.isEmpty() || hasEvents;
    }

    int advanceTasks() {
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
        int work = advanceTasks();
        if (hasEvents) {
            hasEvents = false;
            for (Runnable event = events.poll(); event != null; event = events.poll(), work++) event.run();
        }
        return work;
    }

    void runTimers(long nowNs) {
        while (!timers.isEmpty() && timers.peek().dueNs() - nowNs <= 0)
            timers.remove().action().run();
    }

    /** How long a sleep may last. */
    long arm(long nowNs) {
        if (!ready.isEmpty() || hasEvents) return 0;
        long limitNs =
                timers.isEmpty() ? Long.MAX_VALUE : Math.max(0, timers.peek().dueNs() - nowNs);
        for (int i = 0; i < polled.size(); i++)
            limitNs = Math.min(limitNs, polled.get(i).arm());
        return limitNs;
    }

    void clear() {
        ready.clear();
        polled.clear();
        timers.clear();
    }
}
