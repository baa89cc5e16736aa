package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.InNetwork;
import io.rankwire.internal.job.HostedJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Uneven blocks in any order, on any mix of host and device memory, with several calls under way at once. */
class RandomDeviceCollectiveTest {
    private static final List<Collective> WITH_BLOCKS = List.of(
            Collective.GATHER,
            Collective.SCATTER,
            Collective.ALL_GATHER,
            Collective.ALL_TO_ALL,
            Collective.REDUCE_SCATTER);

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 30));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void blocksArriveAndGapsStay(long seed) {
        var random = new Random(seed * 0x9E3779B97F4A7C15L);
        int size = random.nextInt(1, 7);
        int ranksPerHost = random.nextInt(1, size + 1);
        Collective collective = WITH_BLOCKS.get((int) (seed % WITH_BLOCKS.size()));
        List<String> names = new ArrayList<>(Algorithms.names(collective));
        names.remove(InNetwork.NAME);
        String algorithm = names.get(random.nextInt(names.size()));
        Map<String, String> settings =
                random.nextBoolean() ? Map.of() : Map.of("RANKWIRE_ALGORITHM", collective.method() + "=" + algorithm);
        long[] callSeeds = random.longs(2).toArray();
        HostedJob.run(size, ranksPerHost, settings, world -> {
            var device = new SlowDevice();
            List<Runnable> checks = new ArrayList<>();
            for (long callSeed : callSeeds) {
                try {
                    checks.add(new Call(world, device, callSeed).start(collective));
                } catch (IllegalArgumentException refused) {
                    assertThat(refused).hasMessageContaining(algorithm);
                }
            }
            checks.reversed().forEach(Runnable::run);
            assertThat(device.openFlows).hasValue(0);
        });
    }

    /** One rank's part in a call. */
    private static final class Call {
        private final Communicator comm;
        private final SlowDevice device;
        private final int rank;
        private final int size;
        private final int salt;

        /** What all ranks draw alike, and what each draws for itself. */
        private final Random shared;

        private final Random own;

        Call(Communicator comm, SlowDevice device, long seed) {
            this.comm = comm;
            this.device = device;
            rank = comm.rank();
            size = comm.size();
            shared = new Random(seed);
            own = new Random(seed + 0x9E3779B97F4A7C15L * (rank + 1));
            salt = shared.nextInt();
        }

        /** Returns what awaits the call and checks its result. */
        Runnable start(Collective collective) {
            int root = shared.nextInt(size);
            boolean inPlace = shared.nextInt(3) == 0;
            if (collective == Collective.ALL_TO_ALL) return allToAll(inPlace);
            long[] counts = counts();
            Blocks blocks = scattered(member -> counts[member], shared);
            Memory all = new Memory(IntStream.range(0, size)
                    .mapToLong(member -> blocks.offset(member) + counts[member])
                    .max()
                    .orElseThrow());
            Memory mine = inPlace ? all : new Memory(counts[rank]);
            int at = inPlace ? (int) blocks.offset(rank) : 0;
            Span block = mine.span.slice(at, counts[rank]);
            boolean gathers = collective == Collective.GATHER || collective == Collective.ALL_GATHER;
            if (gathers) mine.give(at, counts[rank], rank, 0);
            for (int member = 0; member < size; member++) {
                long offset = blocks.offset(member);
                if (!gathers) all.give(offset, counts[member], rank, member);
                else if (collective == Collective.ALL_GATHER || rank == root)
                    all.expect(offset, counts[member], member, member + 1, 0);
            }
            if (collective == Collective.SCATTER) mine.expect(at, counts[rank], root, root + 1, rank);
            if (collective == Collective.REDUCE_SCATTER) mine.expect(at, counts[rank], 0, size, rank);
            Request request = switch (collective) {
                case GATHER -> comm.gatherAsync(block, all.span, blocks, root);
                case SCATTER -> comm.scatterAsync(all.span, blocks, block, root);
                case ALL_GATHER -> comm.allGatherAsync(block, all.span, blocks);
                default -> comm.reduceScatterAsync(all.span, blocks, block, Op.SUM);
            };
            // In place, a reduction may use the other blocks as it likes.
            if (inPlace && collective == Collective.REDUCE_SCATTER)
                return () -> {
                    request.await();
                    mine.check(at, at + (int) counts[rank]);
                };
            return checkOf(request, all, mine);
        }

        private Runnable allToAll(boolean inPlace) {
            long[][] counts = new long[size][];
            Arrays.setAll(counts, _ -> counts());
            for (int from = 0; inPlace && from < size; from++) {
                for (int to = 0; to < from; to++) counts[from][to] = counts[to][from];
            }
            Blocks given = scattered(member -> counts[rank][member], own);
            Blocks taken = inPlace ? given : scattered(member -> counts[member][rank], own);
            Memory input = new Memory(given.extent());
            Memory output = inPlace ? input : new Memory(taken.extent());
            for (int member = 0; member < size; member++) {
                input.give(given.offset(member), given.count(member), rank, member);
                output.expect(taken.offset(member), taken.count(member), member, member + 1, rank);
            }
            return checkOf(comm.allToAllAsync(input.span, given, output.span, taken), input, output);
        }

        private static Runnable checkOf(Request request, Memory... memories) {
            return () -> {
                request.await();
                for (Memory memory : memories) memory.check(0, memory.expected.length);
            };
        }

        /** Empty, short, of a few chunks, or longer than a receiver's window. */
        private long[] counts() {
            long[] counts = new long[size];
            Arrays.setAll(counts, _ -> switch (shared.nextInt(6)) {
                case 0 -> 0;
                case 1, 2 -> shared.nextInt(1, 3000);
                case 3, 4 -> shared.nextInt(100_000, 300_000);
                default -> shared.nextInt(1_050_000, 1_400_000);
            });
            return counts;
        }

        private Blocks scattered(IntToLongFunction countOf, Random random) {
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, size).boxed().toList());
            boolean packed = random.nextInt(3) == 0;
            if (!packed) Collections.shuffle(order, random);
            long[] offsets = new long[size];
            long end = 0;
            for (int member : order) {
                offsets[member] = end + (packed || random.nextBoolean() ? 0 : random.nextInt(150_000));
                end = offsets[member] + countOf.applyAsLong(member);
            }
            return Blocks.at(
                    offsets, IntStream.range(0, size).mapToLong(countOf).toArray());
        }

        private int valueOf(int from, int to, int index) {
            return (salt + 31 * index + 1_000_003 * to) * (2 * from + 1);
        }

        /** On the host or on the device, and there perhaps with a hole after each run of elements. */
        private final class Memory {
            private static final int RUN = 1000;

            final Span span;
            final int[] expected;
            private final int[] ints;
            private final int hole;

            Memory(long extent) {
                int kind = own.nextInt(4);
                int runs = (int) extent / RUN + 1;
                hole = kind == 1 ? 3 : 0;
                ints = new int[runs * (RUN + hole)];
                Arrays.fill(ints, ~salt);
                expected = new int[(int) extent];
                Arrays.fill(expected, ~salt);
                Span whole = kind == 0 ? Span.of(ints) : device.spanOf(ints);
                span = whole.strided(runs, RUN, RUN + hole).slice(0, extent);
            }

            void give(long offset, long count, int from, int to) {
                for (int i = 0, at = (int) offset; i < count; i++, at++)
                    ints[indexOf(at)] = expected[at] = valueOf(from, to, i);
            }

            /** The sum of what the ranks from {@code first} to before {@code end} give. */
            void expect(long offset, long count, int first, int end, int to) {
                for (int i = 0; i < count; i++) {
                    int sum = 0;
                    for (int from = first; from < end; from++) sum += valueOf(from, to, i);
                    expected[(int) offset + i] = sum;
                }
            }

            void check(int start, int end) {
                for (int i = start; i < end; i++) {
                    if (ints[indexOf(i)] != expected[i])
                        assertThat(ints[indexOf(i)])
                                .as("element %d of %d on rank %d of %d", i, expected.length, rank, size)
                                .isEqualTo(expected[i]);
                }
            }

            private int indexOf(int element) {
                return element + element / RUN * hole;
            }
        }
    }
}
