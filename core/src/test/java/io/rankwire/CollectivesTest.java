package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CollectivesTest {
    @Test
    void scalars() {
        Rankwire.run(3, world -> {
            int rank = world.rank();
            assertThat(world.allReduce(-rank, Op.MIN)).isEqualTo(-2);
            assertThat(world.allReduce(1L << (20 * rank + 20), Op.BIT_OR)).isEqualTo(1L << 20 | 1L << 40 | 1L << 60);
            assertThat(world.allReduce(rank + 0.5f, Op.AVERAGE)).isEqualTo(1.5f);
            assertThat(world.allReduce(rank - 4.0, Op.PRODUCT)).isEqualTo(-24);
            assertThat(world.allReduce(rank > 0, Op.AND)).isFalse();
            assertThat(world.allReduce(rank == 2, Op.OR)).isTrue();
            assertThat(world.allReduce(rank + 1, Op.ofInts((left, _) -> left))).isEqualTo(1);
            assertThat(List.of(
                            world.bcast(-rank, 1),
                            world.bcast(-1L - rank, 2),
                            world.bcast(rank + 0.5f, 1),
                            world.bcast(rank * 1e300, 2),
                            world.bcast(rank == 1, 1)))
                    .isEqualTo(List.of(-1, -3L, 1.5f, 2e300, true));
        });
    }

    @ParameterizedTest
    @EnumSource
    void nobodyLeavesABarrierBeforeAllHaveEntered(Jobs jobs) {
        for (String algorithm : List.of("shared-memory", "dissemination", "tree")) {
            var entered = new AtomicInteger();
            jobs.run(5, Map.of("RANKWIRE_ALGORITHM", "barrier=" + algorithm), world -> {
                for (int round = 1; round <= 300; round++) {
                    if (round % 100 == world.rank()) Thread.sleep(5);
                    entered.incrementAndGet();
                    world.barrier();
                    assertThat(entered.get()).isGreaterThanOrEqualTo(5 * round);
                }
            });
        }
    }

    /** Ranks start them in different orders, so they contend for the ring, and some chunks go through the reserve. */
    @ParameterizedTest
    @EnumSource
    void manyCallsAtOnceOnSeveralCommunicatorsGiveTheSameBits(Jobs jobs) {
        Set<Integer> digests = ConcurrentHashMap.newKeySet();
        jobs.run(5, world -> {
            List<Communicator> copies = List.of(world, world.dup(), world.dup());
            var random = new Random(world.rank());
            float[] input = new float[90_000];
            for (int i = 0; i < input.length; i++) input[i] = (float) (random.nextGaussian() * 1e4);
            float[][] outputs = new float[24][input.length];
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < outputs.length; i++) {
                requests.add(
                        copies.get((i + world.rank()) % 3).allReduceAsync(Span.of(input), Span.of(outputs[i]), Op.SUM));
            }
            Request.awaitAll(requests);
            for (float[] output : outputs) digests.add(Arrays.hashCode(output));
        });
        assertThat(digests).hasSize(1);
    }

    @Test
    void reproducibleSumsIgnoreSizeTransportAndAlgorithm() {
        Set<Float> sums = ConcurrentHashMap.newKeySet();
        for (Jobs jobs : Jobs.values()) {
            for (String algorithm : List.of("", "allreduce=recursive-doubling", "allreduce=halving-doubling")) {
                jobs.run(8, Map.of("RANKWIRE_REPRODUCIBLE", "true", "RANKWIRE_ALGORITHM", algorithm), world -> {
                    for (int count : new int[] {1, 7, 5000, 100_000}) {
                        float[] data = new float[count];
                        Arrays.fill(data, new float[] {1e8f, 1, -1e8f, 1, 3, 1e8f, 7, -1e8f}[world.rank()]);
                        world.allReduce(Span.of(data), Op.SUM);
                        for (float sum : data) sums.add(sum);
                    }
                });
            }
        }
        assertThat(sums).containsExactly(((1e8f + 1) + (-1e8f + 1)) + ((3 + 1e8f) + (7 - 1e8f)));
    }

    @ParameterizedTest
    @EnumSource
    void threadsEachUseADup(Jobs jobs) {
        jobs.run(3, world -> {
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                List<Future<?>> results = new ArrayList<>();
                for (int thread = 0; thread < 6; thread++) {
                    Communicator own = world.dup();
                    int base = thread;
                    results.add(threads.submit(() -> {
                        for (int i = 0; i < 40; i++) {
                            try (Communicator nested = own.dup()) {
                                int[] data = new int[1 + i * 997];
                                Arrays.fill(data, base + i);
                                nested.allReduce(Span.of(data), Op.SUM);
                                assertThat(data[data.length - 1]).isEqualTo(3 * (base + i));
                            }
                        }
                    }));
                }
                for (var result : results) result.get();
            }
        });
    }

    @Test
    void splitOrdersByKeyThenRankAndOutlastsTheControlBlocks() {
        Rankwire.run(6, world -> {
            List<Communicator> open = new ArrayList<>();
            for (int i = 0; i < 40; i++) open.add(world.split(world.rank() % 2, world.rank() < 2 ? 5 : -5));
            for (Communicator half : open) {
                int[] members = new int[3];
                half.allGather(Span.of(new int[] {world.rank()}), Span.of(members));
                assertThat(members).isEqualTo(world.rank() % 2 == 0 ? new int[] {2, 4, 0} : new int[] {3, 5, 1});
                half.close();
            }
            assertThat(world.dup().allReduce(1, Op.SUM)).isEqualTo(6);
        });
    }

    @Test
    void aPendingCollectiveSurvivesItsCommunicatorsClose() {
        Rankwire.run(3, JoinOptions.defaults().with("rankwire.algorithm", "allreduce=ring"), world -> {
            int[] data = new int[100_000];
            Arrays.fill(data, 2);
            Request pending;
            try (Communicator copy = world.dup()) {
                pending = copy.allReduceAsync(Span.of(data), Op.SUM);
            }
            assertThat(pending.cancel()).isFalse();
            pending.await();
            assertThat(data).containsOnly(6);
        });
    }

    @Test
    void aThousandRanks() {
        Rankwire.run(1024, world -> {
            assertThat(Thread.currentThread().getName()).isEqualTo("rank-" + world.rank());
            assertThat(world.allReduce(world.rank(), Op.SUM))
                    .isEqualTo(IntStream.range(0, 1024).sum());
            int[] received = new int[1];
            world.sendRecv(
                    Span.of(new int[] {world.rank()}),
                    (world.rank() + 1) % 1024,
                    Span.of(received),
                    Communicator.ANY_SOURCE,
                    0);
            assertThat(received[0]).isEqualTo((world.rank() + 1023) % 1024);
        });
    }
}
