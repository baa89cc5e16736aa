package io.rankwire.internal.control;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Which of a coordinator's ranks have a link, and what became of those that have lost theirs. It is used under the
 * coordinator's monitor.
 */
final class Attendance {
    private static final long FLUSH_TIMEOUT_MS = 2_000;

    /** By rank. An array, since walking it allocates nothing. */
    private final @Nullable Attendee[] attendees;

    private final @Nullable InetSocketAddress[] standbys;
    private final Map<Integer, Absence> absences = new HashMap<>();
    private final Duration hostTimeout;
    private int count;

    Attendance(int size, Duration hostTimeout) {
        attendees = new Attendee[size];
        standbys = new InetSocketAddress[size];
        this.hostTimeout = hostTimeout;
    }

    int size() {
        return attendees.length;
    }

    /** How many have come. */
    int count() {
        return count;
    }

    @Nullable
    Attendee of(int rank) {
        return rank >= 0 && rank < attendees.length ? attendees[rank] : null;
    }

    void add(Attendee attendee) {
        if (attendees[attendee.rank] == null) count++;
        attendees[attendee.rank] = attendee;
    }

    void noteStandby(int rank, @Nullable InetSocketAddress address) {
        standbys[rank] = address;
    }

    /** Whether each rank could take over from the coordinator. */
    boolean allStandBy() {
        return Arrays.stream(standbys).allMatch(Objects::nonNull);
    }

    boolean isAbsent(int rank) {
        return absences.containsKey(rank);
    }

    boolean anyAbsent() {
        return !absences.isEmpty();
    }

    void noteAbsent(int rank, boolean refusalIsDeath) {
        absences.putIfAbsent(rank, new Absence(standbys[rank], refusalIsDeath, hostTimeout));
    }

    void noteSettled(int rank) {
        Absence over = absences.remove(rank);
        if (over != null) over.close();
    }

    /** Tells of the absent ranks that will not come back. */
    void lookForAbsent(long nowNs, IntConsumer dead, IntConsumer unreachable) {
        if (absences.isEmpty()) return;
        for (var entry : List.copyOf(absences.entrySet())) {
            Absence.Verdict verdict = entry.getValue().look(nowNs);
            if (verdict == Absence.Verdict.NONE) continue;
            (verdict == Absence.Verdict.DEAD ? dead : unreachable).accept(entry.getKey());
            noteSettled(entry.getKey());
        }
    }

    void send(Frame frame, int rank) {
        Attendee attendee = attendees[rank];
        if (attendee != null) attendee.send(frame);
    }

    void broadcast(Frame frame) {
        for (int rank = 0; rank < attendees.length; rank++) send(frame, rank);
    }

    /** Closes all links behind their frames. */
    void finish() {
        for (Attendee attendee : attendees) {
            if (attendee != null) attendee.finish();
        }
        absences.values().forEach(Absence::close);
        absences.clear();
    }

    /** Waits until a rank's frames are out. It needs no lock once the coordinator has finished. */
    void flush(int rank) {
        Attendee attendee = attendees[rank];
        Switchboard.Line line = attendee == null ? null : attendee.line;
        if (line != null) line.await(FLUSH_TIMEOUT_MS);
    }
}
