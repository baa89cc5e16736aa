package io.rankwire.internal.progress;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a rank's program is waiting for: with a thread, with a future or in a loop of polls. */
public final class Waits {
    /**
     * One wait.
     *
     * @param thread null for a future's
     * @param polled whether it is a loop of polls or of timed waits
     */
    public record Pending(@Nullable Thread thread, Operation operation, long sinceNs, boolean timed, boolean polled) {}

    private final Waiters waiters;
    private final Agenda agenda;
    private final PollingLoop loop = new PollingLoop();
    private final List<Runnable> cycleBreakers = new ArrayList<>();

    /** Operations at whose end a callback runs, and since when. */
    private final Map<Operation, Long> futures = new LinkedHashMap<>();

    private final Operation.Listener forgetFuture = done -> futures.remove(done);

    Waits(Waiters waiters, Agenda agenda) {
        this.waiters = waiters;
        this.agenda = agenda;
    }

    /** Says that the application goes on when this pending operation is done, though no thread waits for it. */
    public void addFuture(Operation operation) {
        if (futures.putIfAbsent(operation, agenda.nanoTime()) == null) operation.addListener(forgetFuture);
    }

    /** Says that a poll or a timed wait has ended with its operation pending. */
    public void missed(Operation operation) {
        loop.missed(operation, agenda.nanoTime());
    }

    /** Ends a loop of polls if a number that counts the rank's progress has changed. */
    public void noteProgress(long progress) {
        loop.check(progress);
    }

    /** Has {@code giveUp} run if this rank turns out to be in a cycle of waits, until it is removed. */
    public void addCycleBreaker(Runnable giveUp) {
        cycleBreakers.add(giveUp);
    }

    public void removeCycleBreaker(Runnable giveUp) {
        cycleBreakers.remove(giveUp);
    }

    public boolean canBreakCycle() {
        return !cycleBreakers.isEmpty();
    }

    public void breakCycle() {
        List.copyOf(cycleBreakers).forEach(Runnable::run);
    }

    /** No wait began before this. It takes no time for each future, as {@link #toList} does. */
    public long earliestNs() {
        long sinceNs = waiters.earliestNs(agenda.nanoTime());
        if (loop.operation != null) sinceNs = Math.min(sinceNs, loop.sinceNs);
        return futures.isEmpty()
                ? sinceNs
                : Math.min(sinceNs, futures.values().iterator().next());
    }

    /** The oldest first. */
    public List<Pending> toList() {
        List<Pending> all = new ArrayList<>();
        Operation polled = loop.operation;
        boolean betweenPolls = loop.isRunning(agenda.nanoTime());
        for (Waiter waiter : waiters.toList()) {
            boolean pollingThread = polled != null && waiter.thread.equals(loop.thread);
            boolean looping = pollingThread && waiter.timed;
            betweenPolls &= !pollingThread;
            all.add(new Pending(
                    waiter.thread, waiter.operation, looping ? loop.sinceNs : waiter.sinceNs, waiter.timed, looping));
        }
        if (polled != null && betweenPolls) all.add(new Pending(loop.thread, polled, loop.sinceNs, true, true));
        futures.forEach((operation, sinceNs) -> all.add(new Pending(null, operation, sinceNs, false, false)));
        all.sort((one, other) -> Long.signum(one.sinceNs - other.sinceNs));
        return all;
    }

    /** After a halt: wakes the threads, which then throw, and fails the futures. */
    void endAll(Failure cause) {
        waiters.wakeAll();
        for (Operation operation : List.copyOf(futures.keySet())) agenda.finish(operation, cause);
    }
}
