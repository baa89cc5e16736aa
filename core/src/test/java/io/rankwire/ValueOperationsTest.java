package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Shuffles, reductions and timed and asynchronous receives of values. */
class ValueOperationsTest {
    @ParameterizedTest
    @CsvSource({"THREADS, 1", "THREADS, 2", "SHARED_MEMORY, 3", "THREADS, 7", "SHARED_MEMORY, 16"})
    void valuesMoveAndCombineInRankOrder(Jobs jobs, int ranks) {
        List<Integer> all = IntStream.range(0, ranks).boxed().toList();
        jobs.run(ranks, world -> {
            int rank = world.rank();
            List<String> outgoing = all.stream().map(to -> text(rank, to)).toList();
            assertThat(world.allToAll(outgoing, Codec.STRING)
                            .equals(all.stream().map(from -> text(from, rank)).toList()))
                    .isTrue();
            assertThat(world.allToAll(Collections.nCopies(ranks, new long[rank]), Codec.LONGS))
                    .map(array -> array.length)
                    .isEqualTo(all);
            BinaryOperator<List<Integer>> append = (left, right) -> {
                left.addAll(right);
                return left;
            };
            assertThat(world.allReduce(List.of(rank), Codec.listOf(Codec.INT), append))
                    .isEqualTo(all);
            String brackets = world.allReduce("" + rank, Codec.STRING, (left, right) -> "(" + left + " " + right + ")");
            assertThat(brackets.replaceAll("[()]", ""))
                    .isEqualTo(all.stream().map(String::valueOf).collect(Collectors.joining(" ")));
            for (int root : all) {
                assertThat(world.reduce("" + rank, Codec.STRING, (left, right) -> "(" + left + " " + right + ")", root))
                        .isEqualTo(rank == root ? brackets : null);
                assertThat(world.scatter(rank == root ? outgoing : null, Codec.STRING, root)
                                .equals(text(root, rank)))
                        .isTrue();
            }
            assertThat(world.exclusiveScan(rank + 1L, Op.SUM)).isEqualTo(rank * (rank + 1L) / 2);
            assertThat(world.exclusiveScan(-rank, Op.MIN)).isEqualTo(rank == 0 ? Integer.MAX_VALUE : 1 - rank);
            assertThat(world.exclusiveScan(2.0, Op.PRODUCT)).isEqualTo(1 << rank);
            assertThatIllegalArgumentException().isThrownBy(() -> world.exclusiveScan(1L, Op.ofLongs(Long::sum)));
        });
    }

    @Test
    void aShuffleAllocatesItsEncodedInputAndOutputAndItsResult() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Jobs.SHARED_MEMORY.run(2, world -> {
            List<List<byte[]>> buckets = Collections.nCopies(2, Collections.nCopies(1100, new byte[10_000]));
            long before = threads.getCurrentThreadAllocatedBytes();
            assertThat(world.allToAll(buckets, Codec.listOf(Codec.BYTES))
                            .getLast()
                            .size())
                    .isEqualTo(1100);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan((long) (3.25 * 22_000_000));
        });
    }

    @Test
    void oneRanksFailureIsEveryRanksAndTheCommunicatorGoesOn() {
        Rankwire.run(5, world -> {
            int rank = world.rank();
            BinaryOperator<Integer> picky = (left, right) -> {
                if (right == 3) throw new IllegalStateException("no threes");
                return left + right;
            };
            assertThatThrownBy(() -> world.allReduce(rank, Codec.INT, picky))
                    .hasMessageContaining(rank == 2 ? "no threes" : "allReduce #1 on world: rank 2 could not combine");
            assertThatThrownBy(() -> world.reduce(rank, Codec.INT, picky, 4)).hasMessageContaining("no threes");
            assertThatThrownBy(() -> world.allReduce("ab", Codec.STRING.withLimit(3), String::concat))
                    .hasMessageContaining("past the codec's limit of 3");
            assertThatThrownBy(() -> world.allToAll(Collections.nCopies(rank == 1 ? 4 : 5, 0), Codec.INT))
                    .hasMessageContaining("the list has 4 values; it must have one for each of 5 ranks");
            assertThatThrownBy(() -> {
                        if (rank == 1) world.allGather(new int[1], Codec.INTS);
                        else world.allGather("text", Codec.STRING);
                    })
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageStartingWith(
                            "allGather #5 on world: rank 1 passed a codec of int[], rank 0 one of String");
            assertThat(world.allReduce(rank, Codec.INT, Integer::sum)).isEqualTo(10);
            // A mismatch fails its communicator, and with it any earlier call that a slow rank is still in.
            Communicator doomed = world.dup();
            doomed.allGather("text", Codec.STRING);
            world.barrier();
            assertThatThrownBy(() -> {
                        if (rank == 1) doomed.dup();
                        else doomed.allGather("text", Codec.STRING);
                    })
                    .hasMessageContainingAll("#2 on world/dup1", "rank 1 called dup", "called allGather with a codec");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aReceiveThatGivesUpLeavesItsMessageForTheNext(Jobs jobs) {
        jobs.run(2, world -> {
            Duration brief = Duration.ofMillis(5);
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.recv(Codec.STRING, 1, 0, brief))
                        .isInstanceOf(WaitTimeoutException.class)
                        .hasMessageStartingWith("recv on world from rank 1, tag 0");
                assertThatThrownBy(() -> world.recv(Span.of(new byte[9]), 1, 0, brief))
                        .isInstanceOf(WaitTimeoutException.class);
                assertThat(world.recvAsync(Codec.STRING, 1, 0).cancel(false)).isTrue();
                assertThatThrownBy(world.recvAsync(Codec.STRING, 1, 0).orTimeout(5, TimeUnit.MILLISECONDS)::join)
                        .hasCauseInstanceOf(TimeoutException.class);
            }
            world.barrier();
            if (world.rank() == 1) {
                world.send("first", Codec.STRING, 0, 0);
                world.send(new int[] {1, 2}, Codec.INTS, 0, 0);
                return;
            }
            assertThat(world.recv(Codec.STRING, 1, 0, Duration.ofMinutes(1)).value())
                    .isEqualTo("first");
            assertThatThrownBy(() -> world.recv(Codec.LONGS, 1, 0))
                    .hasMessageContaining("holds INT, but the codec is one of long[]");
            assertThatThrownBy(() -> world.recv(Codec.STRING, 1, 0))
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageStartingWith("recv on world from rank 1");
            assertThatThrownBy(world.recvAsync(Codec.STRING, 1, 0)::join).hasCauseInstanceOf(RankFailedException.class);
        });
    }

    @ParameterizedTest
    @EnumSource
    void futuresMatchInOrderAndOutlastTheirCommunicator(Jobs jobs) {
        jobs.run(2, world -> {
            Communicator channel = world.dup();
            if (world.rank() == 1) {
                world.barrier();
                for (int i = 0; i < 20; i++) channel.send(text(i, 1), Codec.STRING, 0, i);
                return;
            }
            List<CompletableFuture<Received<String>>> futures = IntStream.range(0, 20)
                    .mapToObj(_ -> channel.recvAsync(Codec.STRING, Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                    .toList();
            channel.close();
            world.barrier();
            for (int i = 0; i < 20; i++) {
                assertThat(futures.get(i).get().tag()).isEqualTo(i);
                assertThat(futures.get(i).get().value().equals(text(i, 1))).isTrue();
            }
            var orphan = world.recvAsync(Codec.STRING, 0, 0);
            world.job().close();
            assertThatThrownBy(orphan::join).hasStackTraceContaining("the job was closed");
        });
    }

    private static String text(int from, int to) {
        return (from + ">" + to).repeat(from == 2 && to == 1 ? 300_000 : (from + to) % 3);
    }

    @Test
    void aCheckedExceptionFromTheFunctionThrowsOnAllRanks() {
        Rankwire.run(2, world -> {
            assertThatThrownBy(() -> world.allReduce(1, Codec.INT, (_, _) -> undeclared(new Exception("checked"))))
                    .isInstanceOf(RankwireException.class)
                    .hasMessageContaining("checked");
            assertThat(world.allReduce(1, Codec.INT, Integer::sum)).isEqualTo(2);
        });
    }

    @Test
    void halfACharacterIsRefusedAndAWholeOneArrives() {
        String whole = "a" + Character.toString(0x1F600);
        Rankwire.run(2, world -> {
            for (String half : List.of(whole.substring(0, 2), whole.substring(2))) {
                assertThatThrownBy(() -> world.allGather(world.rank() == 0 ? half : "", Codec.STRING))
                        .hasMessageContaining("half a surrogate pair");
            }
            assertThat(world.allGather(whole, Codec.STRING)).containsExactly(whole, whole);
        });
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> Integer undeclared(Exception exception) throws E {
        throw (E) exception;
    }
}
