package io.rankwire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.job.HostedJob;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the inputs fit their type, so does their mean. */
class MeanTest {
    private static final List<DataType> TYPES = List.of(
            DataType.BYTE,
            DataType.SHORT,
            DataType.CHAR,
            DataType.INT,
            DataType.LONG,
            DataType.FLOAT16,
            DataType.BFLOAT16,
            DataType.FLOAT,
            DataType.DOUBLE);
    private static final List<Collective> REDUCTIONS = List.of(
            Collective.ALL_REDUCE,
            Collective.REDUCE,
            Collective.REDUCE_SCATTER,
            Collective.SCAN,
            Collective.EXCLUSIVE_SCAN);

    /** For each rank: nothing, a short vector, and one long enough that floats and doubles vote. */
    private static final int[] SHARES = {0, 33, 4500};

    @ParameterizedTest
    @CsvSource({"SHARED_MEMORY, 1", "SHARED_MEMORY, 2", "SHARED_MEMORY, 4", "SHARED_MEMORY, 7", "THREADS, 3"})
    void isRightInEveryCall(Jobs jobs, int ranks) {
        jobs.run(ranks, world -> {
            for (Collective collective : REDUCTIONS) averageAllTypes(world, collective);
        });
    }

    static Stream<Arguments> algorithms() {
        return REDUCTIONS.stream()
                .flatMap(collective -> Algorithms.of(collective).stream()
                        .map(algorithm -> Arguments.of(collective, algorithm.name())));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void isRightByEveryAlgorithm(Collective collective, String algorithm) {
        var forced = new HashMap<>(Map.of("RANKWIRE_ALGORITHM", Algorithms.key(collective) + "=" + algorithm));
        // That one serves only a reduction that must keep its order.
        if (algorithm.endsWith("subtrees")) forced.put("RANKWIRE_REPRODUCIBLE", "true");
        HostedJob.run(
                5, algorithm.equals("shared-memory") ? 5 : 3, forced, world -> averageAllTypes(world, collective));
    }

    @ParameterizedTest
    @EnumSource
    void isRightForScalars(Jobs jobs) {
        jobs.run(4, world -> {
            int rank = world.rank();
            assertThat(world.allReduce(1_000_000_000, Op.AVERAGE)).isEqualTo(1_000_000_000);
            assertThat(world.allReduce(Long.MAX_VALUE - rank, Op.AVERAGE)).isEqualTo(Long.MAX_VALUE - 2);
            assertThat(world.allReduce(Long.MIN_VALUE + rank, Op.AVERAGE)).isEqualTo(Long.MIN_VALUE + 2);
            for (float value : new float[] {Float.MAX_VALUE, Float.MIN_VALUE, -0f, Float.NEGATIVE_INFINITY})
                assertThat(Float.valueOf(world.allReduce(value, Op.AVERAGE))).isEqualTo(Float.valueOf(value));
            for (double value : new double[] {-Double.MAX_VALUE, Double.MIN_VALUE})
                assertThat(world.allReduce(value, Op.AVERAGE)).isEqualTo(value);
            assertThat(world.allReduce(rank == 1 ? Float.NaN : 1f, Op.AVERAGE)).isNaN();
            // The others' sum overflows upwards, and must not cancel the one true infinity.
            assertThat(world.allReduce(rank == 3 ? Double.NEGATIVE_INFINITY : Double.MAX_VALUE, Op.AVERAGE))
                    .isEqualTo(Double.NEGATIVE_INFINITY);
        });
    }

    /** Each start votes anew, and one rank's one huge value decides it without changing any other element. */
    @Test
    void aPersistentCallFollowsItsValues() {
        Jobs.THREADS.run(5, Map.of("RANKWIRE_ALGORITHM", "allreduce=ring"), world -> {
            float[] mine = new float[50_000];
            float[] means = new float[mine.length];
            var random = new Random(world.rank());
            for (int i = 0; i < mine.length; i++) mine[i] = (float) random.nextGaussian();
            Persistent average = Persistent.of(() -> world.allReduceAsync(Span.of(mine), Span.of(means), Op.AVERAGE));
            average.start().await();
            float[] expected = means.clone();
            for (int holders = 1; holders <= 2; holders++) {
                mine[mine.length - 1] = world.rank() < holders ? 0x1.4p127f : 0;
                expected[mine.length - 1] = holders * 0x1p125f;
                average.start().await();
                assertThat(means).isEqualTo(expected);
            }
        });
    }

    /** A long vector fails in its vote, and a short one in its wide form. */
    @ParameterizedTest
    @ValueSource(ints = {10, 50_000})
    void failsLikeAnyCollectiveAndLeavesTheSpanAlone(int count) {
        var forced = Map.of("RANKWIRE_ALGORITHM", "allreduce=ring");
        Jobs.THREADS.run(3, forced, world -> {
            Op op = world.rank() == 0 ? Op.SUM : Op.AVERAGE;
            assertThatThrownBy(() -> world.allReduce(Span.of(new float[count]), op))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContainingAll("SUM", "AVERAGE");
        });
        Jobs.THREADS.run(3, forced, world -> {
            if (world.rank() == 2) return;
            float[] values = new float[count];
            Arrays.fill(values, 3);
            assertThatThrownBy(() -> world.allReduce(Span.of(values), Op.AVERAGE))
                    .isInstanceOf(RankFailedException.class);
            assertThat(values).containsOnly(3);
        });
    }

    @Test
    void reproducibleBitsDependNeitherOnTheAlgorithmNorOnTheLength() {
        for (DataType type : List.of(DataType.FLOAT16, DataType.BFLOAT16, DataType.FLOAT, DataType.DOUBLE)) {
            var samples = new MeanSamples(type, 6, true);
            List<byte[]> results = new ArrayList<>();
            for (String algorithm : List.of("shared-memory", "halving-doubling", "tree")) {
                var settings = Map.of("RANKWIRE_REPRODUCIBLE", "true", "RANKWIRE_ALGORITHM", "allreduce=" + algorithm);
                Jobs.SHARED_MEMORY.run(6, settings, world -> {
                    for (int count : new int[] {100, 30_000}) {
                        Span data = spanOf(type, samples.input(world.rank(), count), 0);
                        world.allReduce(data, Op.AVERAGE);
                        synchronized (results) {
                            results.add(bytesOf(data.slice(0, 100)));
                        }
                    }
                });
            }
            assertThat(results).hasSize(36).allMatch(result -> Arrays.equals(result, results.getFirst()));
        }
    }

    private static void averageAllTypes(Communicator world, Collective collective) {
        var own = new Random(world.rank());
        for (DataType type : TYPES) {
            for (boolean huge : new boolean[] {true, false}) {
                var samples = new MeanSamples(type, world.size(), huge);
                for (int share : SHARES) average(world, collective, samples, share, huge, own);
            }
        }
    }

    /** Each rank draws its own kind of memory, and whether it calls in place. */
    private static void average(
            Communicator world, Collective collective, MeanSamples samples, int share, boolean uneven, Random own) {
        int rank = world.rank();
        int size = world.size();
        int count = share * size;
        Blocks blocks = uneven ? reversedWithGaps(share, size) : Blocks.even(count, size);
        boolean scatters = collective == Collective.REDUCE_SCATTER;
        long first = scatters ? blocks.offset(rank) : 0;
        int outputCount = scatters ? (int) blocks.count(rank) : count;
        Span input = spanOf(samples.type, samples.input(rank, count), own.nextInt(3));
        Span output = own.nextBoolean()
                ? input.slice(first, outputCount)
                : spanOf(samples.type, samples.input(rank, outputCount), own.nextInt(3));
        int ranks = size;
        switch (collective) {
            case ALL_REDUCE -> {
                if (own.nextBoolean()) world.allReduce(input, output, Op.AVERAGE);
                else world.allReduceAsync(input, output, Op.AVERAGE).await();
                List<byte[]> all = world.allGather(bytesOf(output), Codec.BYTES);
                assertThat(Arrays.mismatch(all.getFirst(), all.get(rank))).isEqualTo(-1);
            }
            case REDUCE -> {
                world.reduce(input, rank == size - 1 ? output : null, Op.AVERAGE, size - 1);
                if (rank != size - 1) ranks = 0;
            }
            case REDUCE_SCATTER -> {
                if (uneven) world.reduceScatter(input, blocks, output, Op.AVERAGE);
                else world.reduceScatterAsync(input, output, Op.AVERAGE).await();
            }
            case SCAN -> {
                world.scan(input, output, Op.AVERAGE);
                ranks = rank + 1;
            }
            default -> {
                world.exclusiveScan(input, output, Op.AVERAGE);
                ranks = rank;
            }
        }
        if (ranks > 0) samples.check(collective + " of " + count, bytesOf(output), first, ranks);
        else
            assertThat(Arrays.mismatch(bytesOf(output), samples.input(rank, count)))
                    .isEqualTo(-1);
    }

    private static Blocks reversedWithGaps(int share, int size) {
        long[] offsets = new long[size];
        long[] counts = new long[size];
        for (int rank = 0; rank < size; rank++) {
            offsets[rank] = (size - 1L - rank) * share;
            counts[rank] = Math.max(0, share - 8 * rank);
        }
        return Blocks.at(offsets, counts);
    }

    /** On the heap, in native memory, or as every other element. */
    private static Span spanOf(DataType type, byte[] bytes, int kind) {
        int count = bytes.length / type.bytes();
        Span packed = Span.of(Arena.ofAuto().allocateFrom(JAVA_BYTE, bytes), type);
        if (kind == 0 || count == 0) return packed;
        Span span = kind == 1 ? array(type, count) : array(type, 2 * count).strided(count, 1, 2);
        packed.copyTo(span);
        return span;
    }

    private static Span array(DataType type, int count) {
        return switch (type.toString()) {
            case "BYTE" -> Span.of(new byte[count]);
            case "CHAR" -> Span.of(new char[count]);
            case "INT" -> Span.of(new int[count]);
            case "LONG" -> Span.of(new long[count]);
            case "FLOAT" -> Span.of(new float[count]);
            case "DOUBLE" -> Span.of(new double[count]);
            default -> Span.of(new short[count]).as(type);
        };
    }

    private static byte[] bytesOf(Span span) {
        MemorySegment packed = Arena.ofAuto().allocate(span.bytes());
        span.copyTo(Span.of(packed, span.type()));
        return packed.toArray(JAVA_BYTE);
    }
}
