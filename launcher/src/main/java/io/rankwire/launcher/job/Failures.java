package io.rankwire.launcher.job;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Finds the rank that failed first, as against those that failed because of it. */
final class Failures {
    /** How long a blamed rank that still runs has to show a failure of its own: it may be unwinding its stack. */
    static final long PATIENCE_NS = 3_000_000_000L;

    /**
     * A rank's failure.
     *
     * @param what follows the rank's name in a sentence
     * @param detail a stack trace or the like, or nothing
     */
    record Failure(int rank, int status, String what, String detail, long timeNs) {}

    private final SequencedMap<Integer, Failure> failures = new LinkedHashMap<>();
    private final Map<Integer, Integer> blames = new HashMap<>();
    private final BitSet succeeded = new BitSet();

    /** Only a rank's first failure counts. Returns whether this is it. */
    boolean add(Failure failure) {
        return failures.putIfAbsent(failure.rank, failure) == null;
    }

    /** A rank that blames itself expects some other to show the cause. */
    void blame(int rank, int culprit) {
        blames.putIfAbsent(rank, culprit);
    }

    /** Takes out the failure of a rank that gets a new process. */
    @Nullable
    Failure forget(int rank) {
        blames.remove(rank);
        blames.values().removeIf(culprit -> culprit == rank);
        succeeded.clear(rank);
        return failures.remove(rank);
    }

    boolean has(int rank) {
        return failures.containsKey(rank);
    }

    boolean any() {
        return !failures.isEmpty();
    }

    void succeeded(int rank) {
        succeeded.set(rank);
    }

    /** Empty while nothing has failed, or a blamed rank may yet turn out to have. */
    Optional<Failure> firstCause(long nowNs) {
        if (failures.isEmpty()) return Optional.empty();
        Optional<Failure> unwound =
                failures.values().stream().filter(Failures::failedToClose).findFirst();
        if (unwound.isPresent()) return unwound;
        Failure earliest = failures.firstEntry().getValue();
        Failure cause = earliest;
        for (int steps = 0; steps <= failures.size(); steps++) {
            Integer culprit = blames.get(cause.rank);
            if (culprit == null || succeeded.get(culprit)) return Optional.of(cause);
            Failure behind = culprit == cause.rank ? null : failures.get(culprit);
            if (behind == null) return nowNs - earliest.timeNs > PATIENCE_NS ? Optional.of(cause) : Optional.empty();
            cause = behind;
        }
        // They blame each other, and those who only blame one of them are not the cause.
        var cycle = new BitSet();
        for (int rank = cause.rank; !cycle.get(rank); rank = blames.getOrDefault(rank, rank)) cycle.set(rank);
        return failures.values().stream()
                .filter(failure -> cycle.get(failure.rank))
                .findFirst();
    }

    /** Whether a program's own exception closed a window on its way out, which may have failed other ranks sooner. */
    private static boolean failedToClose(Failure failure) {
        String head = failure.detail.lines().findFirst().orElse("");
        return !head.contains("io.rankwire.")
                && !failure.detail.contains("\nCaused by: io.rankwire.")
                && failure.detail.contains("\n\tSuppressed: io.rankwire.");
    }

    /** Such as {@code was killed by signal 9 (KILL)}. A shell cannot tell that from {@code exit(137)} either. */
    static String describeExit(int status) {
        String signal = switch (status - 128) {
            case 1 -> "HUP";
            case 2 -> "INT";
            case 6 -> "ABRT";
            case 9 -> "KILL";
            case 11 -> "SEGV";
            case 15 -> "TERM";
            default -> "";
        };
        if (signal.isEmpty()) return "exited with status " + status;
        return "was killed by signal " + (status - 128) + " (" + signal + ")";
    }
}
