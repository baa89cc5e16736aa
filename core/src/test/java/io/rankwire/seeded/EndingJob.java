package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.RankFailedException;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.internal.job.RankJob;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A job whose lanes are cut during its last agreement. Ranks that have decided close, linger or die, and so take their votes
 * away while others still count.
 */
final class EndingJob {
    private static final long SECOND_NS = 1_000_000_000;

    private enum Cut {
        PARTITION,
        ONE_LANE,
        SEVERAL_LANES
    }

    private final SplittableRandom random;
    private final int size;
    private final SeededRanks ranks;
    private final Cut cut;
    private final boolean kills;
    private final boolean someLeaveFirst;

    /** Whether all ranks have lanes to each other, over which a goodbye overtakes a closing note. */
    private final boolean meshed;

    private final boolean agreesTwice;

    /** How many agreements a rank makes by itself before it closes. */
    private final int laterAgreements;

    private final Map<Integer, List<Integer>> results = new TreeMap<>();
    private final BitSet excluded = new BitSet();
    private final BitSet leftFirst = new BitSet();
    private int ready;

    EndingJob(long seed) {
        random = new SplittableRandom(seed);
        size = random.nextInt(2, 9);
        ranks = new SeededRanks(random, size, random.nextInt(1, 4), false);
        cut = random.nextBoolean() ? Cut.PARTITION : Cut.values()[random.nextInt(Cut.values().length)];
        kills = random.nextBoolean();
        someLeaveFirst = random.nextInt(5) == 0;
        meshed = random.nextBoolean();
        agreesTwice = random.nextInt(4) == 0;
        laterAgreements = random.nextInt(10) == 0 ? 70 : 0;
        ranks.noteLagNs = new long[] {0, 5_000_000, 5 * SECOND_NS}[random.nextInt(3)];
        ranks.network.skewNs = random.nextBoolean() ? SECOND_NS / 2 : 0;
    }

    /** Throws if the job hangs, splits, or stops ranks that should go on. */
    void run() throws Exception {
        planFaults();
        ranks.run(this::runRank);

        results.keySet().removeIf(ranks.dead::get);
        assertThat(results.values().stream().distinct())
                .as("the survivors' results %s", results)
                .hasSizeLessThan(2);
        if (cut == Cut.PARTITION && !ranks.majority.intersects(ranks.dead) && !ranks.majority.intersects(leftFirst))
            assertThat(excluded.intersects(ranks.majority))
                    .as("the majority was stopped")
                    .isFalse();
        if (cut == Cut.ONE_LANE && ranks.dead.isEmpty())
            assertThat(excluded.cardinality()).as("ranks left out").isLessThan(2);
    }

    boolean leftOutAny() {
        return !excluded.isEmpty();
    }

    private void planFaults() {
        int cutAt = random.nextInt(1, (agreesTwice ? 8 : 4) * size);
        int killAt = kills ? cutAt + random.nextInt(-size, 6 * size) : -1;
        int[] frames = {0};
        ranks.network.beforeSend = sender -> {
            if (ready < size || ranks.dead.get(sender)) return;
            if (++frames[0] == killAt)
                ranks.kill(random.nextBoolean() ? ranks.dead.nextClearBit(0) : random.nextInt(size));
            if (frames[0] != cutAt) return;
            if (cut == Cut.PARTITION) ranks.partition(sender, another(sender));
            int lanes = cut == Cut.PARTITION ? 0 : cut == Cut.ONE_LANE ? 1 : random.nextInt(2, 5);
            for (int i = 0; i < lanes; i++) {
                int one = random.nextBoolean() ? 0 : random.nextInt(size);
                ranks.network.cut(one, another(one));
            }
        };
    }

    private int another(int rank) {
        return (rank + random.nextInt(1, size)) % size;
    }

    private void runRank(RankJob job, int rank) {
        try (job) {
            Communicator world = job.world();
            Communicator alone = laterAgreements > 0 ? world.split(rank, 0) : world;
            if (meshed) meetAll(world);
            ready++;
            while (ready < size) ranks.sleep(100_000);
            if (someLeaveFirst && random.nextInt(4) == 0) {
                leftFirst.set(rank);
                return;
            }
            if (agreesTwice) world.agree(true);
            Group survivors = world.shrink().group();
            results.put(
                    rank,
                    IntStream.range(0, survivors.size())
                            .mapToObj(member -> survivors.translate(member, world.group()))
                            .toList());
            for (int i = 0; i < laterAgreements; i++) alone = alone.shrink();
            if (kills && random.nextInt(6) == 0) ranks.kill(rank);
            else if (random.nextInt(4) == 0) ranks.sleep(6 * SECOND_NS);
        } catch (RuntimeException | Error e) {
            if (ranks.dead.get(rank)) return; // It runs only to end its thread.
            if (e instanceof RankFailedException && e.getMessage().contains("go on without it")) excluded.set(rank);
            else ranks.failures.add(e);
        }
    }

    private void meetAll(Communicator world) {
        for (int step = 1; step < size; step++) {
            Request send = world.sendAsync(Span.of(new int[1]), (world.rank() + step) % size, 0);
            world.recv(Span.of(new int[1]), (world.rank() + size - step) % size, 0);
            send.await();
        }
    }
}
