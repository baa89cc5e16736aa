package io.rankwire.launcher.job;

import io.rankwire.launcher.job.Failures.Failure;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Keeps count of a job's new processes, and of the failures that they have yet to make good. Not thread-safe. */
final class Replacements {
    private final int most;
    private final Set<String> lostHosts = new HashSet<>();

    /** The ranks whose processes wait to be taken in, or have yet to start. */
    private final BitSet outside = new BitSet();

    /** A failure counts until the job has taken in a process for its rank. */
    private final SequencedMap<Integer, Failure> unmended = new LinkedHashMap<>();

    /** For any thread: the ranks whose places spares have just taken. */
    private final Queue<Integer> filled = new ConcurrentLinkedQueue<>();

    private int started;
    private boolean anyAdmitted;

    /** For any thread: whether a lost rank can expect a new process. */
    private volatile boolean expected;

    Replacements(int most) {
        this.most = most;
        expected = most > 0;
    }

    boolean areExpected() {
        return expected;
    }

    boolean haveRunOut() {
        return started == most;
    }

    Set<String> lostHosts() {
        return lostHosts;
    }

    /** Returns its number, from 1. */
    int noteStarted(int rank, @Nullable Failure cause) {
        outside.set(rank);
        if (cause != null) unmended.putIfAbsent(rank, cause);
        return ++started;
    }

    void noteOutside(int from, int to) {
        outside.set(from, to);
    }

    boolean anyAdmitted() {
        return anyAdmitted;
    }

    void noteAdmitted(int rank) {
        anyAdmitted = true;
        unmended.remove(rank);
        noteEnded(rank);
    }

    void noteFilled(int rank) {
        filled.add(rank);
    }

    /** A spare makes good the failures at its place so far, and no later one. */
    void forgiveFilled(Failures failures) {
        for (Integer rank = filled.poll(); rank != null; rank = filled.poll()) {
            unmended.remove(rank);
            if (failures.has(rank)) failures.forget(rank);
        }
    }

    void noteEnded(int rank) {
        outside.clear(rank);
        expected = started < most || (most > 0 && !outside.isEmpty());
    }

    boolean isOutside(int rank) {
        return outside.get(rank);
    }

    /** Whether any of these ranks is in the job. */
    boolean anyInside(BitSet ranks) {
        return ranks.stream().anyMatch(rank -> !outside.get(rank));
    }

    Optional<Failure> firstUnmended() {
        return unmended.values().stream().findFirst();
    }
}
