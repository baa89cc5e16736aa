package io.rankwire.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The monitor against scripted snapshots, on a clock of the test's. */
class MonitorTest implements Monitor.Owner {
    private final BitSet broken = new BitSet();
    private Snapshot.Block block = new Snapshot.Block(List.of(), false);
    private static final long SECOND = 1_000_000_000;

    private final Map<Integer, Supplier<Snapshot>> ranks = new HashMap<>();
    private final Monitor monitor = new Monitor(4, Duration.ofSeconds(90), this, 0);
    private final List<String> said = new ArrayList<>();
    private int questions;
    private long nowNs;

    @Test
    void aCycleIsFoundWhileOtherRanksRun() {
        blocked(0, 2, Map.of());
        blocked(2, 0, Map.of());
        blocked(3, 2, Map.of());
        pass(4);
        assertThat(said)
                .singleElement()
                .asString()
                .contains(
                        "deadlock: ranks 0, 2-3 wait for each other",
                        "rank 0 waits for rank 2 in recv, at Main.java:1\n  rank 2 waits for rank 0 in",
                        "rank 1 on host?: computing");
    }

    @Test
    void aFrameInFlightIsNoDeadlock() {
        blocked(0, 1, Map.of(1, new Snapshot.Count(5, 4)));
        blocked(1, 0, Map.of(0, new Snapshot.Count(4, 4)));
        pass(60);
        assertThat(said).isEmpty();
        blocked(1, 0, Map.of(0, new Snapshot.Count(4, 5)));
        pass(10);
        assertThat(said).singleElement().asString().startsWith("deadlock");
    }

    @Test
    void aRankThatMovesIsNotDeadlocked() {
        blocked(0, 1, Map.of());
        blocked(1, 0, Map.of());
        ranks.put(1, () -> waiting(0, nowNs, Map.of()));
        pass(60);
        assertThat(said).isEmpty();
    }

    @Test
    void waitingForASlowRankCostsNothingAndThenDrawsEverRarerWarnings() {
        blocked(0, 1, Map.of());
        pass(80);
        assertThat(questions).isZero();
        pass(300);
        assertThat(said).hasSize(3).allMatch(text -> text.startsWith("a rank has waited"));
        assertThat(said.getFirst().lines().skip(1).findFirst()).hasValue("  ranks 1-3 on host?: computing");
    }

    private void blocked(int rank, int peer, Map<Integer, Snapshot.Count> counts) {
        ranks.put(rank, () -> waiting(peer, 0, counts));
        monitor.stalled(rank, waiting(peer, 0, counts).awaited());
    }

    private Snapshot waiting(int peer, long mark, Map<Integer, Snapshot.Count> counts) {
        BitSet awaited = BitSet.valueOf(new long[] {1L << peer});
        var wait = new Snapshot.Wait("recv", "Main.java:1", nowNs + 2 * SECOND, awaited);
        return new Snapshot(List.of(wait), List.of(), awaited, block, mark, counts);
    }

    private void pass(int seconds) {
        for (int tick = 0; tick < 10 * seconds; tick++) {
            nowNs += SECOND / 10;
            monitor.tick(nowNs);
        }
    }

    @Override
    public void ask(int round, BitSet asked) {
        questions++;
        asked.stream()
                .forEach(rank -> monitor.answer(
                        round,
                        rank,
                        Snapshot.decode(ranks.getOrDefault(rank, () -> Snapshot.of("computing"))
                                .get()
                                .encode())));
    }

    @Override
    public String absence(int rank) {
        return null;
    }

    @Override
    public String hostOf(int rank) {
        return "host\u001b";
    }

    @Override
    public void warn(String report) {
        said.add(report);
    }

    @Override
    public void deadlocked(String report) {
        said.add(report);
    }

    @Override
    public void breakCycle(BitSet ranks) {
        broken.or(ranks);
    }
}
