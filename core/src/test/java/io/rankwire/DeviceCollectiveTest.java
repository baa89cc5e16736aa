package io.rankwire;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.InNetwork;
import io.rankwire.internal.job.HostedJob;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long collectives on device memory, whose download, plan and upload run side by side. */
class DeviceCollectiveTest {
    /** Half of it is more than a receiver's first window, and no block ends with a chunk. */
    private static final int LONG = 2 * 1_500_003;

    private static final int MEDIUM = 5 * 120_003;

    /** A sum whose units are twelve bytes wide, so that frames end inside them. */
    private static final Op WIDE_SUM = Op.of(DataType.INT, 3, (left, right) -> {
        for (long i = 0; i < right.byteSize() / Integer.BYTES; i++)
            right.setAtIndex(JAVA_INT, i, left.getAtIndex(JAVA_INT, i) + right.getAtIndex(JAVA_INT, i));
    });

    private static final AtomicInteger SALTS = new AtomicInteger();

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BARRIER")
    void everyAlgorithmGivesTheRightValues(Collective collective) {
        for (String algorithm : Algorithms.names(collective)) {
            if (algorithm.equals(InNetwork.NAME)) continue;
            var served = new AtomicInteger();
            for (int size : new int[] {2, 5}) {
                int salt = SALTS.addAndGet(3);
                int count = size == 2 ? LONG : MEDIUM;
                HostedJob.run(size, 3, Map.of("RANKWIRE_ALGORITHM", collective.method() + "=" + algorithm), world -> {
                    for (int turn = 0; turn < (size > 2 && algorithm.contains("subtrees") ? 3 : 2); turn++) {
                        // In place, the last rank has host memory. The third turn is for what serves only rank order.
                        SlowDevice device = turn == 1 && world.rank() == size - 1 ? null : new SlowDevice();
                        Op op = turn == 2 ? Op.ofInts(Integer::sum) : Op.SUM;
                        try {
                            new Call(world, count, salt + turn, turn == 1, device).make(collective, op);
                            served.incrementAndGet();
                        } catch (IllegalArgumentException refused) {
                            assertThat(refused).hasMessageContaining(algorithm);
                        }
                    }
                });
            }
            assertThat(served.get()).as(algorithm).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void unitsThatFramesCutAreReducedWhole(int ranksPerHost) {
        HostedJob.run(2, ranksPerHost, Map.of(), world -> {
            for (Collective collective : new Collective[] {Collective.ALL_REDUCE, Collective.REDUCE_SCATTER})
                new Call(world, LONG, 7 + collective.ordinal(), true, new SlowDevice()).make(collective, WIDE_SUM);
        });
    }

    /** No download ends before a rank has a result on its device, which one step after the other would never give. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BARRIER")
    void resultsArriveWhileTheInputIsStillLeaving(Collective collective) {
        for (int ranksPerHost : new int[] {1, 2}) {
            var device = new SlowDevice();
            var gaveUp = new AtomicBoolean();
            long startNs = System.nanoTime();
            device.mayEnd = () -> {
                if (System.nanoTime() - startNs > TimeUnit.SECONDS.toNanos(5)) gaveUp.set(true);
                return device.bytesWritten.get() > 0 || gaveUp.get();
            };
            int salt = SALTS.incrementAndGet();
            HostedJob.run(
                    2,
                    ranksPerHost,
                    Map.of(),
                    world -> new Call(world, LONG, salt, false, device).make(collective, Op.SUM));
            assertThat(gaveUp).as("with " + ranksPerHost + " on a host").isFalse();
            assertThat(device.openFlows).hasValue(0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aDeviceThatFailsHalfwayFailsAllRanks(int ranksPerHost) {
        HostedJob.run(2, ranksPerHost, Map.of(), world -> {
            var device = new SlowDevice();
            if (world.rank() == 1) {
                device.mayEnd = () -> {
                    device.fault = new IllegalStateException("it fell off the bus");
                    return false;
                };
            }
            assertThatThrownBy(() -> world.allReduce(device.spanOf(new int[LONG]), Op.SUM))
                    .isInstanceOf(RankwireException.class)
                    .hasMessageContainingAll("allReduce #1", "rank 1", "it fell off the bus");
            assertThat(device.openFlows).hasValue(0);
        });
    }

    @Test
    void aMismatchIsNamedWhileTheDownloadIsUnderWay() {
        HostedJob.run(2, 1, Map.of(), world -> {
            var device = new SlowDevice();
            Span data = device.spanOf(new int[LONG + world.rank()]);
            assertThatThrownBy(() -> world.allReduce(data, Op.SUM)).isInstanceOf(CollectiveMismatchException.class);
            assertThat(device.openFlows).hasValue(0);
        });
    }

    /** One rank's call with {@code count} elements in its longer span. The salt tells its data from what buffers held before. */
    private record Call(Communicator comm, int count, int salt, boolean inPlace, SlowDevice device) {
        void make(Collective collective, Op op) {
            int rank = comm.rank();
            int size = comm.size();
            int block = count / size;
            int root = 0;
            int[] input = new int[count];
            Arrays.setAll(input, i -> valueOf(rank, i));
            int[] output = inPlace || collective == Collective.BCAST ? input : new int[count];
            Span in = spanOf(input);
            Span out = inPlace ? in : spanOf(output);
            int own = rank * block;
            switch (collective) {
                case BCAST -> comm.bcast(in, root);
                case REDUCE -> comm.reduce(in, out, op, root);
                case ALL_REDUCE -> comm.allReduce(in, out, op);
                case SCAN -> comm.scan(in, out, op);
                case EXCLUSIVE_SCAN -> comm.exclusiveScan(in, out, op);
                case GATHER -> comm.gather(in.slice(own, block), out, root);
                case ALL_GATHER -> comm.allGather(in.slice(own, block), out);
                case SCATTER -> comm.scatter(in, out.slice(own, block), root);
                case REDUCE_SCATTER -> comm.reduceScatter(in, out.slice(own, block), op);
                default -> comm.allToAll(in, out);
            }
            IntUnaryOperator before = i -> inPlace ? valueOf(rank, i) : 0;
            IntUnaryOperator expected = switch (collective) {
                case BCAST -> i -> valueOf(root, i);
                case REDUCE -> rank == root ? i -> sumOf(size, i) : before;
                case ALL_REDUCE -> i -> sumOf(size, i);
                case SCAN -> i -> sumOf(rank + 1, i);
                case EXCLUSIVE_SCAN -> rank > 0 ? i -> sumOf(rank, i) : before;
                case GATHER -> rank == root ? i -> valueOf(i / block, i) : before;
                case ALL_GATHER -> i -> valueOf(i / block, i);
                case SCATTER -> i -> i / block == rank ? valueOf(root, i) : before.applyAsInt(i);
                case REDUCE_SCATTER -> i -> i / block == rank ? sumOf(size, i) : before.applyAsInt(i);
                default -> i -> valueOf(i / block, own + i % block);
            };
            for (int i = 0; i < count; i++) {
                if (output[i] == expected.applyAsInt(i)) continue;
                throw new AssertionError(collective + (inPlace ? " in place" : "") + " on rank " + rank + " of " + size
                        + ": element " + i + " is " + output[i] + ", not " + expected.applyAsInt(i));
            }
        }

        private Span spanOf(int[] ints) {
            return device == null ? Span.of(ints) : device.spanOf(ints);
        }

        private int valueOf(int rank, int index) {
            return (rank + 1) * (7919 * salt + index);
        }

        /** Of the first so many ranks' values. */
        private int sumOf(int ranks, int index) {
            return ranks * (ranks + 1) / 2 * valueOf(0, index);
        }
    }
}
