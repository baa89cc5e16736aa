package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.InNetwork;
import io.rankwire.internal.job.HostedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares every collective with a sequential reference. A failure prints the seed of its {@link Trial}. */
class CollectivePropertiesTest {
    static IntStream rankCounts() {
        return IntStream.rangeClosed(1, 17);
    }

    @ParameterizedTest
    @MethodSource("rankCounts")
    void everyCollectiveOnEveryRankCount(int size) {
        List<Trial> trials = trials(size, size, 6);
        Jobs.values()[size % 2].run(size, world -> trials.forEach(trial -> trial.run(world)));
    }

    @Property(tries = 25, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void underAnyProtocolSettings(
            @ForAll @IntRange(min = 1, max = 17) int size,
            @ForAll long seed,
            @ForAll Jobs jobs,
            @ForAll("settings") Map<String, String> settings) {
        List<Trial> trials = trials(size, seed, 2);
        jobs.run(size, settings, world -> {
            try (Communicator reversed = world.split(0, -world.rank())) {
                trials.forEach(trial -> trial.run(reversed));
            }
        });
    }

    @Provide
    Arbitrary<Map<String, String>> settings() {
        return Arbitraries.of(
                Map.of("RANKWIRE_EAGER_LIMIT", "0"),
                Map.of("RANKWIRE_EAGER_LIMIT", "100"),
                Map.of("RANKWIRE_UNEXPECTED_LIMIT", "0"),
                Map.of("RANKWIRE_UNEXPECTED_LIMIT", "40K"),
                Map.of("RANKWIRE_REPRODUCIBLE", "true"));
    }

    @ParameterizedTest
    @EnumSource
    void withEveryAlgorithm(Collective collective) {
        for (String algorithm : Algorithms.names(collective)) {
            if (algorithm.equals(InNetwork.NAME)) continue; // It needs switches, so the simulator tests it.
            var served = new AtomicInteger();
            for (int size : new int[] {2, 8, 9}) {
                List<Trial> trials = IntStream.range(0, 8)
                        .mapToObj(i -> new Trial(
                                collective, size, 100L * algorithm.hashCode() + 10L * size + i, ReferenceOp.ALL))
                        .toList();
                HostedJob.run(size, 3, Map.of("RANKWIRE_ALGORITHM", collective.method() + "=" + algorithm), world -> {
                    for (Trial trial : trials) {
                        try {
                            trial.run(world);
                            served.incrementAndGet();
                        } catch (IllegalArgumentException refused) {
                            assertThat(refused).hasMessageContaining(algorithm);
                        }
                    }
                });
            }
            // That one needs switches that reduce.
            if (!algorithm.equals("in-network"))
                assertThat(served.get()).as(algorithm).isPositive();
        }
    }

    private static List<Trial> trials(int size, long seed, int each) {
        var random = new Random(seed);
        List<Trial> trials = new ArrayList<>();
        for (int i = 0; i < each; i++) {
            for (Collective collective : Collective.values())
                trials.add(new Trial(collective, size, random.nextLong(), ReferenceOp.ALL));
        }
        return trials;
    }
}
