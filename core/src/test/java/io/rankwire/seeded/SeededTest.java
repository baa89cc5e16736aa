package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** {@code -Dseeds=10000} runs a long batch, and {@code -Dseed=N} replays one seed. */
class SeededTest {
    private static final Long REPLAY = Long.getLong("seed");
    private static final long FIRST = REPLAY != null ? REPLAY : Long.getLong("firstSeed", 1);

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void noSeedHangsOrGivesAWrongResult() {
        long seeds = seeds(300);
        int deaths = 0;
        Map<SeededJob.Fault, Integer> faults = new EnumMap<>(SeededJob.Fault.class);
        for (long seed = FIRST; seed < FIRST + seeds; seed++) {
            var job = new SeededJob(seed);
            run(job::run, seed);
            deaths += job.deaths();
            faults.merge(job.fault(), 1, Integer::sum);
        }
        System.out.println(seeds + " seeds passed, with " + deaths + " ranks killed: " + faults);
        if (REPLAY != null) return;
        assertThat(deaths).isGreaterThan((int) seeds / 2);
        assertThat(faults).containsKeys(SeededJob.Fault.values());
    }

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void noSeedHangsOrSplitsAJobThatRepairsAndGrows() {
        long seeds = seeds(300);
        long[] deathsRepairsGrowthsLeftOut = new long[4];
        for (long seed = FIRST; seed < FIRST + seeds; seed++) {
            var job = new ElasticJob(seed);
            run(job::run, seed);
            int[] counts = {job.deaths(), job.repairs, job.growths, job.leftOut};
            for (int i = 0; i < counts.length; i++) deathsRepairsGrowthsLeftOut[i] += counts[i];
        }
        System.out.println(seeds + " seeds passed; deaths, repairs, growths and ranks left out: "
                + Arrays.toString(deathsRepairsGrowthsLeftOut));
        if (REPLAY == null)
            assertThat(Arrays.stream(deathsRepairsGrowthsLeftOut).min().orElseThrow())
                    .isGreaterThan(seeds / 10);
    }

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void cutsAndDeathsInTheLastAgreementNeitherSplitTheJobNorStopAWholeMajority() {
        long seeds = seeds(1000);
        int parted = 0;
        for (long seed = FIRST; seed < FIRST + seeds; seed++) {
            var job = new EndingJob(seed);
            run(job::run, seed);
            if (job.leftOutAny()) parted++;
        }
        if (REPLAY == null) assertThat(parted).as("jobs that lost a rank").isGreaterThan((int) seeds / 4);
    }

    @Test
    void aSeedFixesEveryFrameAndItsTime() throws Exception {
        Set<Long> digests = new HashSet<>();
        for (long seed = 1; seed <= 20; seed++) {
            long digest = new SeededJob(seed).run();
            assertThat(new SeededJob(seed).run()).as("seed %d", seed).isEqualTo(digest);
            digests.add(digest);
        }
        assertThat(digests).hasSize(20);
    }

    private static long seeds(long byDefault) {
        return REPLAY != null ? 1 : Long.getLong("seeds", byDefault);
    }

    private static void run(Executable job, long seed) {
        try {
            job.execute();
        } catch (Throwable e) {
            throw new AssertionError("replay with -Dseed=" + seed + ": " + e.getMessage(), e);
        }
    }
}
