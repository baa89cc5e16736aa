package io.rankwire.internal.status;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Watches one job for deadlocks and long stalls, and makes its reports. Not thread-safe; does no I/O.
 *
 * <p>A job that runs pays nothing. A rank says of itself when it has waited for {@link #STALL_NS}, and for whom. Only
 * when such ranks wait for nobody but each other, or one has waited very long, are snapshots asked for.
 */
public final class Monitor {
    public static final long STALL_NS = 2_000_000_000;

    /** The exit status of a job that was ended for a deadlock. */
    public static final int DEADLOCKED = 125;

    /** How the warning of a probable deadlock starts, and how it ends. */
    public static final String PROBABLE = "probable ";

    public static final String GOES_ON = "The job goes on, in case one does.\n";

    /** A first snapshot loads classes, on all ranks of a host at once. */
    private static final long PATIENCE_NS = 4_000_000_000L;

    /** Longer than any timer with which a rank ends a wait by itself, such as the answer to a mismatch. */
    private static final long CONFIRM_AFTER_NS = 2_500_000_000L;

    private static final long LOOK_AGAIN_NS = 4_000_000_000L;

    /** Whatever runs the job. */
    public interface Owner {
        /** Has these ranks pass a snapshot to {@link #answer}, now or later. */
        void ask(int round, BitSet ranks);

        /** What stands for a rank that cannot be asked, as when it has ended; or null. */
        @Nullable
        String absence(int rank);

        String hostOf(int rank);

        void warn(String report);

        /** Has these ranks give up the waits that can be. */
        void breakCycle(BitSet ranks);

        /** Must end the job. */
        void deadlocked(String report);
    }

    private record Round(long askedNs, BitSet asked, Map<Integer, Snapshot> answers, Consumer<Round> then) {}

    private final int size;
    private final Owner owner;
    private final Map<Integer, Round> rounds = new HashMap<>();
    private final Map<Integer, BitSet> awaitedByStalled = new HashMap<>();
    private final Map<Integer, Long> stalledSinceNs = new HashMap<>();
    private long warnAfterNs;
    private long cycleWarnAfterNs;
    private final BitSet warnedOfCycle = new BitSet();
    private int lastRound;
    private long nowNs;

    /** Whether a round of its own is under way, or a deadlock has been found. */
    private boolean busy;

    private boolean news;
    private long quietUntilNs;
    private long noWarningUntilNs;
    private Map<Integer, Snapshot> suspects = Map.of();

    public Monitor(int size, Duration warnAfter, Owner owner, long nowNs) {
        this.size = size;
        this.owner = owner;
        this.warnAfterNs = warnAfter.toNanos();
        this.nowNs = nowNs;
        this.quietUntilNs = nowNs;
        this.noWarningUntilNs = nowNs;
    }

    /** A rank's word that it is stalled. {@code awaited} is empty if it cannot say for whom it waits. */
    public void stalled(int rank, BitSet awaited) {
        awaitedByStalled.put(rank, awaited);
        stalledSinceNs.putIfAbsent(rank, nowNs - STALL_NS);
        news = true;
    }

    /** Says that no rank is stalled any more. */
    public void allMoved() {
        awaitedByStalled.clear();
        stalledSinceNs.clear();
    }

    public void answer(int round, int rank, Snapshot snapshot) {
        Round asked = rounds.get(round);
        if (asked != null) asked.answers.put(rank, snapshot);
    }

    /** Makes a report of all ranks, and hands it over in a later {@link #tick}. */
    public void report(Consumer<String> reader) {
        ask(everyone(), round -> reader.accept(render(round)));
    }

    /** Call it several times a second. */
    public void tick(long timeNs) {
        nowNs = timeNs;
        for (int id : List.copyOf(rounds.keySet())) {
            Round round = requireNonNull(rounds.get(id));
            if (!isComplete(round)) continue;
            rounds.remove(id);
            round.then.accept(round);
        }
        if (busy) return;
        boolean quiet = nowNs - quietUntilNs < 0;
        if (!suspects.isEmpty() && !quiet) {
            investigate(everyone(), this::confirm);
        } else if (nowNs - noWarningUntilNs >= 0
                && stalledSinceNs.values().stream().anyMatch(sinceNs -> nowNs - sinceNs > warnAfterNs)) {
            investigate(everyone(), this::warnIfStalled);
        } else if (news && !quiet) {
            BitSet knot = Deadlock.knot(awaitedByStalled);
            news = !knot.isEmpty();
            if (news) investigate(knot, this::suspect);
        }
    }

    private void suspect(Round round) {
        boolean likely = !Deadlock.among(round.answers, round.answers).isEmpty();
        if (likely) suspects = round.answers;
        quietUntilNs = nowNs + (likely ? CONFIRM_AFTER_NS : LOOK_AGAIN_NS);
    }

    private void confirm(Round round) {
        // A rank that has ended meanwhile is about to fail those that wait for it.
        round.answers.keySet().removeIf(rank -> owner.absence(rank) != null);
        BitSet probable = Deadlock.among(suspects, round.answers);
        BitSet certain = Deadlock.certain(probable, suspects, round.answers);
        BitSet breakers = Deadlock.breakers(probable, round.answers);
        suspects = Map.of();
        if (!breakers.isEmpty()) {
            owner.breakCycle(breakers);
        } else if (!certain.isEmpty()) {
            busy = true;
            owner.deadlocked(Deadlock.explain(certain, round.answers) + "The ranks were here:\n" + render(round));
        } else if (!probable.isEmpty()) {
            warnOfCycle(probable, round);
        }
        quietUntilNs = nowNs + (probable.isEmpty() ? 0 : LOOK_AGAIN_NS);
    }

    /** Says it again of the same ranks only once the wait is several times as long, since a sound program can look like this too. */
    private void warnOfCycle(BitSet ranks, Round round) {
        long shortestNs = ranks.stream()
                .mapToLong(rank -> requireNonNull(round.answers.get(rank)).longestWaitNs())
                .min()
                .orElseThrow();
        boolean known = ranks.stream().allMatch(warnedOfCycle::get);
        if (known && shortestNs < cycleWarnAfterNs) return;
        warnedOfCycle.or(ranks);
        cycleWarnAfterNs = 8 * shortestNs;
        owner.warn(PROBABLE + Deadlock.explain(ranks, round.answers) + GOES_ON);
    }

    private void warnIfStalled(Round round) {
        long longestNs = round.answers.values().stream()
                .mapToLong(Snapshot::longestWaitNs)
                .max()
                .orElse(0);
        noWarningUntilNs = nowNs + STALL_NS / 2;
        if (longestNs < warnAfterNs) return;
        owner.warn("a rank has waited for " + longestNs / 1_000_000_000
                + " s (RANKWIRE_STALL_WARNING). The job goes on, and its ranks are here:\n" + render(round));
        warnAfterNs = 2 * longestNs;
    }

    private void investigate(BitSet ranks, Consumer<Round> then) {
        busy = true;
        ask(ranks, round -> {
            busy = false;
            ranks.stream().forEach(rank -> refresh(rank, round.answers.get(rank)));
            then.accept(round);
        });
    }

    /** A rank that gives a snapshot says again that it is stalled, if it is or once it is. */
    private void refresh(int rank, @Nullable Snapshot snapshot) {
        if (snapshot != null && snapshot.longestWaitNs() > STALL_NS / 2) {
            awaitedByStalled.put(rank, snapshot.awaited());
            stalledSinceNs.put(rank, nowNs - snapshot.longestWaitNs());
            news = true;
        } else {
            awaitedByStalled.remove(rank);
            stalledSinceNs.remove(rank);
        }
    }

    private void ask(BitSet ranks, Consumer<Round> then) {
        rounds.put(++lastRound, new Round(nowNs, ranks, new HashMap<>(), then));
        owner.ask(lastRound, ranks);
    }

    private boolean isComplete(Round round) {
        return nowNs - round.askedNs > PATIENCE_NS
                || round.asked.stream()
                        .allMatch(rank -> round.answers.containsKey(rank) || owner.absence(rank) != null);
    }

    private String render(Round round) {
        return Report.of(
                size,
                rank -> {
                    Snapshot answer = round.answers.get(rank);
                    if (answer != null) return answer;
                    return Snapshot.of(
                            Objects.requireNonNullElse(owner.absence(rank), "does not answer, so is stopped or stuck"));
                },
                owner::hostOf);
    }

    private BitSet everyone() {
        var all = new BitSet();
        all.set(0, size);
        return all;
    }
}
