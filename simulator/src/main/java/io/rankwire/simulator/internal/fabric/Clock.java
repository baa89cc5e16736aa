package io.rankwire.simulator.internal.fabric;

import java.util.PriorityQueue;

/** Virtual time. Events of one instant happen in the order scheduled. */
public final class Clock {
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private double nowNs;
    private long scheduled;

    /** May be scheduled again once it has happened. */
    public abstract static class Event implements Comparable<Event> {
        private double dueNs;
        private long order;

        protected abstract void happen();

        @Override
        public final int compareTo(Event other) {
            return dueNs < other.dueNs ? -1 : dueNs > other.dueNs ? 1 : Long.compare(order, other.order);
        }
    }

    public double nowNs() {
        return nowNs;
    }

    public void at(double dueNs, Event event) {
        event.dueNs = Math.max(nowNs, dueNs);
        event.order = scheduled++;
        events.add(event);
    }

    public void at(double dueNs, Runnable action) {
        at(dueNs, new Event() {
            @Override
            protected void happen() {
                action.run();
            }
        });
    }

    /** Infinite if nothing is scheduled. */
    public double nextNs() {
        Event next = events.peek();
        return next == null ? Double.POSITIVE_INFINITY : next.dueNs;
    }

    /** Runs all that is due up to a time, and moves there. */
    public void advanceTo(double timeNs) {
        while (nextNs() <= timeNs) step();
        nowNs = Math.max(nowNs, timeNs);
    }

    /** Runs the next event, and returns false if there is none. */
    public boolean step() {
        Event event = events.poll();
        if (event == null) return false;
        nowNs = event.dueNs;
        event.happen();
        return true;
    }
}
