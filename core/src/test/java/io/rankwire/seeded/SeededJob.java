package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.RankFailedException;
import io.rankwire.internal.job.RankJob;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One run of a {@link Script} on {@link SeededRanks}, with the faults of its seed. */
final class SeededJob {
    private final long seed;
    private final SplittableRandom random;
    private final int size;
    private final SeededRanks ranks;
    private final Script[] scripts;
    /** Whether the ranks of each host share memory. There may still be several hosts. */
    private final boolean commonMemory;

    private final int ranksPerHost;
    private final int kills;
    private final Fault fault;

    /** What is thrown inside the library, and on which rank. */
    private final Error injected = new StackOverflowError("injected");

    private int victim = -1;

    /** Ranks that the others left out after a cut. */
    private final BitSet excluded = new BitSet();

    enum Fault {
        NONE,
        KILLS,
        CUT,
        PARTITION,
        ERROR
    }

    SeededJob(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        size = random.nextInt(2, 9);
        commonMemory = random.nextBoolean();
        ranksPerHost = !commonMemory ? random.nextInt(1, 4) : random.nextBoolean() ? size : random.nextInt(2, 5);
        fault = switch (random.nextInt(10)) {
            case 0 -> Fault.NONE;
            case 1 -> commonMemory && ranksPerHost >= size ? Fault.NONE : Fault.CUT;
            case 2, 3 -> commonMemory ? Fault.ERROR : Fault.PARTITION;
            case 4 -> Fault.ERROR;
            default -> Fault.KILLS;
        };
        kills = Math.min(size - 1, random.nextInt(1, 4));
        ranks = new SeededRanks(random, size, ranksPerHost, commonMemory);
        scripts = new Script[size];
    }

    /** Throws if anything went wrong, and otherwise returns a digest of all traffic. */
    long run() throws Exception {
        Arrays.setAll(scripts, _ -> new Script(seed, fault != Fault.NONE));
        planFaults();
        ranks.run(this::runRank);
        if (fault == Fault.PARTITION)
            assertThat(excluded.intersects(ranks.majority))
                    .as("the majority was stopped")
                    .isFalse();
        else assertThat(excluded.cardinality()).as("ranks left out").isLessThanOrEqualTo(fault == Fault.CUT ? 1 : 0);
        if (victim >= 0) assertThat(ranks.reported).as("the first cause").containsOnly(injected);
        else assertThat(ranks.reported).as("ranks that said they were left out").hasSize(excluded.cardinality());
        assertThat(IntStream.range(0, size)
                        .filter(rank -> !ranks.dead.get(rank) && !excluded.get(rank) && rank != victim)
                        .mapToObj(rank -> scripts[rank].history)
                        .distinct())
                .as("the survivors' histories")
                .hasSize(1);
        return ranks.network.digest;
    }

    /** What its seed planned, if that came to pass and cost a rank. */
    Fault fault() {
        return !ranks.dead.isEmpty() || !excluded.isEmpty() || victim >= 0 ? fault : Fault.NONE;
    }

    int deaths() {
        return ranks.dead.cardinality();
    }

    /** Shared memory cannot be cut. */
    private int onAnotherHost(int rank) {
        return rank < ranksPerHost ? size - 1 : 0;
    }

    /** A fault strikes at a frame, so also in the middle of a broadcast or a recovery, and the next one soon after. */
    private void planFaults() {
        int[] left = {fault == Fault.KILLS ? kills : 1, random.nextInt(1, 30 * size * size)};
        IntConsumer strike = sender -> {
            if (sender == victim) ranks.failures.add(new AssertionError("rank " + sender + " went on after an error"));
            if (left[0] == 0 || ranks.dead.get(sender) || --left[1] > 0) return;
            left[0]--;
            left[1] = random.nextInt(1, 4 << random.nextInt(6));
            int other = (sender + random.nextInt(1, size)) % size;
            switch (fault) {
                case KILLS -> ranks.kill(random.nextInt(3) == 0 ? ranks.dead.nextClearBit(0) : sender);
                case CUT -> ranks.network.cut(sender, commonMemory ? onAnotherHost(sender) : other);
                case PARTITION -> ranks.partition(sender, other);
                case ERROR -> {
                    victim = sender;
                    throw injected;
                }
                case NONE -> {}
            }
        };
        ranks.network.beforeSend = strike;
        if (fault == Fault.ERROR) ranks.network.beforeDelivery = strike;
    }

    private void runRank(RankJob job, int rank) {
        try (job) {
            scripts[rank].run(job.world());
        } catch (RankFailedException e) {
            if (ranks.dead.get(rank)) return; // It runs only to end its thread, and may read that it was left out.
            if (e.getMessage().contains("go on without it")) excluded.set(rank);
            else ranks.failures.add(e);
        } catch (RuntimeException | Error e) {
            boolean expected = rank == victim && (injected.equals(e) || injected.equals(e.getCause()));
            if (!ranks.dead.get(rank) && !expected) ranks.failures.add(e);
        }
    }
}
