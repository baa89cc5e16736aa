package io.rankwire.internal.bootstrap;

import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.internal.status.Snapshot;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one rank has heard: the results of exchanges, and the ends of other ranks, each once. Thread-safe. */
final class Inbox {
    @SuppressWarnings("ArrayRecordComponent")
    private record End(int rank, String cause, byte @Nullable [] note) {
        void tell(JobEvents events) {
            if (note == null) events.died(rank, cause);
            else events.closed(rank, note);
        }
    }

    private final Queue<List<byte[]>> results = new ArrayDeque<>();
    private final Map<Integer, End> ends = new LinkedHashMap<>();
    private @Nullable JobEvents events;
    private @Nullable String refusal;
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
        ended(new End(rank, cause, null));
    }

    void closed(int rank, byte[] note) {
        ended(new End(rank, "it closed its Job", note));
    }

    /** The next exchange's result. One that was complete before a rank ended is still given. */
    synchronized List<byte[]> awaitResult() {
        awaitedSinceNs = System.nanoTime();
        while (results.isEmpty()) {
            if (refusal != null) throw new RankwireException("join: " + refusal);
            if (!ends.isEmpty()) {
                End first = ends.values().iterator().next();
                throw new RankFailedException("join: rank " + first.rank + " was lost: " + first.cause, first.rank);
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RankwireException("join: interrupted while waiting for the other ranks", e);
            }
        }
        return results.remove();
    }

    void listen(JobEvents listener) {
        List<End> past;
        synchronized (this) {
            events = listener;
            past = List.copyOf(ends.values());
        }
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
        synchronized (this) {
            if (deaf || ends.putIfAbsent(end.rank, end) != null) return;
            listener = events;
            notifyAll();
        }
        if (listener != null) end.tell(listener);
    }
}
