package io.rankwire.internal.control;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.internal.status.Snapshot;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one rank has heard: the results of exchanges, the ends of other ranks, each once, and its own end. Thread-safe. A
 * call that has thrown {@link OutOfMemoryError} can be repeated.
 */
final class Inbox {
    /** A rank's end. */
    private static final class End {
        final Frame.Kind kind;
        final int rank;
        final String cause;
        final Consumer<JobEvents> telling;
        byte[] decisions = NO_DECISIONS;
        volatile boolean told;

        End(Frame.Kind kind, int rank, String cause, Consumer<JobEvents> telling) {
            this.kind = kind;
            this.rank = rank;
            this.cause = cause;
            this.telling = telling;
        }

        void tell(JobEvents events) {
            telling.accept(events);
            told = true;
        }
    }

    private static final byte[] NO_DECISIONS = {};

    /** Stands for this rank among the ends. */
    private static final int SELF = -1;

    /** An array's queue would lose its content if it could not grow. */
    private final Queue<List<byte[]>> results = new ConcurrentLinkedQueue<>();

    private final Map<Integer, End> ends = new LinkedHashMap<>();
    private @Nullable JobEvents events;
    private @Nullable String refusal;
    private @Nullable Throwable failure;
    private @Nullable Arrival late;
    private boolean deaf;
    private long awaitedSinceNs = System.nanoTime();

    synchronized void gathered(List<byte[]> contributions) {
        results.add(contributions);
        notifyAll();
    }

    synchronized void refused(String reason) {
        if (refusal == null) refusal = reason;
        notifyAll();
    }

    void died(int rank, String cause) {
        ended(new End(Frame.Kind.DIED, rank, cause, listener -> listener.died(rank, cause)));
    }

    void unreachable(int rank, String cause) {
        ended(new End(Frame.Kind.UNREACHABLE, rank, cause, listener -> listener.unreachable(rank, cause)));
    }

    void closed(int rank, byte[] note, byte[] decisions) {
        var end = new End(
                Frame.Kind.CLOSED, rank, "it closed its Job", listener -> listener.closed(rank, note, decisions));
        end.decisions = decisions;
        ended(end);
    }

    /** The job has joined without this process. */
    synchronized void late(Arrival arrival) {
        late = arrival;
        notifyAll();
    }

    /** A process that has come late takes part in no exchange, or newcomers could join each other as a job of their own. */
    synchronized void checkOnTime() {
        if (late != null) throw new JobUnderWay(late);
    }

    synchronized boolean hasEnded(int rank) {
        return ends.containsKey(rank);
    }

    synchronized boolean hasClosed(int rank) {
        End end = ends.get(rank);
        return end != null && end.kind == Frame.Kind.CLOSED;
    }

    /** The other ranks' ends, in their order, as they are among {@link Ends}. */
    synchronized List<Frame> ends() {
        return ends.values().stream()
                .filter(end -> end.rank != SELF)
                .map(end -> end.kind == Frame.Kind.CLOSED
                        ? new Frame(end.kind, end.rank, 0, end.decisions)
                        : Frame.of(end.kind, end.rank, 0, end.cause))
                .toList();
    }

    /** The job is over for this rank. */
    void end(String reason) {
        refused(reason);
        ended(new End(Frame.Kind.ABORT, SELF, reason, listener -> listener.ended(reason)));
    }

    /** This rank can hear no more, because of an error in the thread that listens for it. Allocates nothing. */
    void fail(Throwable error) {
        JobEvents listener;
        synchronized (this) {
            failure = error;
            listener = events;
            notifyAll();
        }
        if (listener != null) listener.failed(error);
    }

    /** The next exchange's result. One that was complete before a rank ended is still given. */
    List<byte[]> awaitResult() {
        return requireNonNull(awaitResult(Long.MAX_VALUE));
    }

    /** The same, or null after the time-out. */
    synchronized @Nullable List<byte[]> awaitResult(long timeoutNs) {
        awaitedSinceNs = System.nanoTime();
        checkOnTime();
        while (results.isEmpty()) {
            if (failure != null) throw new RankwireException("join: " + failure, failure);
            checkOnTime();
            if (refusal != null) throw new RankwireException("join: " + refusal);
            if (!ends.isEmpty()) {
                End first = ends.values().iterator().next();
                throw new RankFailedException("join: rank " + first.rank + " was lost: " + first.cause, first.rank);
            }
            long leftNs = timeoutNs - (System.nanoTime() - awaitedSinceNs);
            if (leftNs <= 0) return null;
            try {
                TimeUnit.NANOSECONDS.timedWait(this, leftNs);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RankwireException("join: interrupted while waiting for the other ranks", e);
            }
        }
        return results.remove();
    }

    void listen(JobEvents listener) {
        List<End> past;
        Throwable error;
        synchronized (this) {
            events = listener;
            past = List.copyOf(ends.values());
            error = failure;
        }
        if (error != null) listener.failed(error);
        for (End end : past) end.tell(listener);
    }

    /** Delivers no more events, and lets go of the listener. */
    synchronized void stopListening() {
        deaf = true;
        events = null;
    }

    void breakCycle() {
        JobEvents listener;
        synchronized (this) {
            listener = events;
        }
        if (listener != null) listener.breakCycle();
    }

    Snapshot status(Predicate<Thread> ours) {
        JobEvents listener;
        synchronized (this) {
            if (deaf) return Snapshot.of("has closed its Job");
            if (events == null)
                return Snapshot.of(
                        new Snapshot.Wait("Rankwire.join()", "", System.nanoTime() - awaitedSinceNs, new BitSet()));
            listener = events;
        }
        return listener.status(ours);
    }

    private void ended(End end) {
        JobEvents listener;
        End first;
        synchronized (this) {
            first = requireNonNullElse(ends.putIfAbsent(end.rank, end), end);
            listener = events;
            notifyAll();
        }
        if (listener != null && !first.told) first.tell(listener);
    }
}
