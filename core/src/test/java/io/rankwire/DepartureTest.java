package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that close, throw or abort. Deaths need real processes, and are among the system tests. */
class DepartureTest {
    @ParameterizedTest
    @EnumSource
    void everyWaitOnAClosedRankRaises(Jobs jobs) {
        jobs.run(3, world -> {
            if (world.rank() == 2) return;
            Span big = world.job().allocate(DataType.BYTE, 1 << 20);
            assertLost(2, () -> world.send(big, 2, 0));
            assertLost(2, () -> world.recv(big, 2, 0));
            assertLost(2, () -> world.probe(2, 0));
            assertLost(2, () -> world.sendRecv(big, 2, Span.of(new int[1]), 1 - world.rank(), 5));
            assertLost(
                    2,
                    () -> Request.awaitAll(List.of(
                            world.recvAsync(Span.of(new int[1]), 1 - world.rank(), 6), world.recvAsync(big, 2, 0))));
            assertLost(2, world::barrier);
            world.sendRecv(Span.of(new int[1]), 1 - world.rank(), Span.of(new int[1]), 1 - world.rank(), 0);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared-memory", "ring", "recursive-doubling"})
    void ranksThatWaitOnlyIndirectlyHearOfItToo(String algorithm) {
        Jobs.SHARED_MEMORY.run(6, Map.of("RANKWIRE_ALGORITHM", "allreduce=" + algorithm), world -> {
            Communicator survivors = world.split(world.rank() == 4 ? 1 : 0, 0);
            if (world.rank() == 4) return;
            assertLost(4, () -> world.allReduce(world.job().allocate(DataType.INT, 500_000), Op.SUM));
            assertThat(survivors.allReduce(1, Op.SUM)).isEqualTo(5);
        });
    }

    @Test
    void aWildcardReceiveHearsOfClosesOnlyWhenNoSenderRemains() {
        Rankwire.run(3, world -> {
            if (world.rank() == 1) return;
            if (world.rank() == 2) {
                assertLost(1, () -> world.recv(Span.of(new int[1]), 1, 0));
                Thread.sleep(700);
                world.send(Span.of(new int[1]), 0, 0);
                return;
            }
            assertThat(world.recv(Span.of(new int[1]), Communicator.ANY_SOURCE, 0)
                            .source())
                    .isEqualTo(2);
            assertThatThrownBy(() -> world.recv(Span.of(new int[1]), Communicator.ANY_SOURCE, 0))
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining("no other sender remains");
        });
    }

    @Test
    void aRootMayCloseBeforeTheOthersHaveReadItsBroadcast() {
        Jobs.SHARED_MEMORY.run(3, world -> {
            if (world.rank() != 0) assertLost(0, () -> world.recv(Span.of(new int[1]), 0, 0));
            assertThat(world.bcast(world.rank() + 7, 0)).isEqualTo(7);
        });
    }

    @Test
    void aSendToAClosedCommunicatorFails() {
        Rankwire.run(2, world -> {
            try (Communicator copy = world.dup()) {
                if (world.rank() == 0) {
                    assertThatThrownBy(() -> copy.sendSync(Span.of(new int[1]), 1, 0))
                            .hasMessageContaining("the receiver closed the communicator");
                }
            }
            world.barrier();
        });
    }

    @Test
    void runRethrowsTheFirstFailureAndNotItsVictims() {
        var first = new IllegalStateException("first");
        assertThatThrownBy(() -> Rankwire.run(4, world -> {
                    if (world.rank() == 2) throw first;
                    if (world.rank() == 3) Thread.sleep(100_000);
                    world.recv(Span.of(new int[1]), world.rank() + 1, 0);
                }))
                .isSameAs(first);
        assertThatThrownBy(() -> Rankwire.run(2, world -> {
                    if (world.rank() == 1) throw new IOException("disk");
                    world.barrier();
                }))
                .isInstanceOf(RankwireException.class)
                .hasMessageContaining("rank 1")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void abortEndsAJobOfThreads() {
        assertThatThrownBy(() -> Rankwire.run(3, world -> {
                    if (world.rank() == 1) world.abort(7, "bad mesh");
                    world.barrier();
                }))
                .isInstanceOf(RankwireException.class)
                .hasMessageContainingAll("rank-1", "status 7", "bad mesh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared-memory", "ring"})
    void anInterruptedCollectiveOrAThrowingOperatorFailsTheCommunicatorEverywhere(String algorithm) {
        Jobs.SHARED_MEMORY.run(3, Map.of("RANKWIRE_ALGORITHM", "allreduce=" + algorithm), world -> {
            Communicator interrupted = world.dup();
            Communicator thrown = world.dup();
            Span data = world.job().allocate(DataType.INT, 300_000);
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> interrupted.allReduce(data, Op.SUM))
                        .isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
            } else {
                ThrowingCallable call = world.rank() == 1
                        ? () -> interrupted.allReduce(data, Op.SUM)
                        : () -> interrupted.recv(data, 1, 0);
                assertThatThrownBy(call)
                        .isInstanceOf(RankwireException.class)
                        .hasMessageContaining("rank 0 was interrupted");
            }
            Op op = Op.ofInts((a, b) -> world.rank() == 1 ? world.allReduce(a, Op.SUM) : b)
                    .commutative();
            assertThatThrownBy(() -> thrown.allReduce(data, op))
                    .isInstanceOf(RankwireException.class)
                    .hasMessageContainingAll("must not call Rankwire", "on rank 1");
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(3);
        });
    }

    @Test
    void aDirectCollectiveNoticesALostRankBehindALateOne() {
        Jobs.SHARED_MEMORY.run(3, world -> {
            if (world.rank() == 1) world.recv(Span.of(new int[1]), 0, 0);
            if (world.rank() != 0) return;
            assertLost(2, world::barrier);
            world.send(Span.of(new int[1]), 1, 0);
        });
    }

    /** One rank finishes the call and the other fails in it, without ever saying that it has read the chunks. */
    @Test
    void aFailedCommunicatorDoesNotHoldUpOthersWithItsSlots() {
        var finished = new CountDownLatch(1);
        Jobs.SHARED_MEMORY.run(2, world -> {
            Communicator doomed = world.dup();
            Op op = Op.ofInts((left, right) -> {
                if (world.rank() == 0) return left + right;
                Jobs.until(() -> finished.getCount() == 0);
                throw new ArithmeticException("overflow");
            });
            Span data = Span.of(new int[1000]);
            if (world.rank() == 0) doomed.allReduce(data, op);
            else assertThatThrownBy(() -> doomed.allReduce(data, op)).hasCauseInstanceOf(ArithmeticException.class);
            finished.countDown();
            int[] ones = new int[1000];
            Arrays.fill(ones, 1);
            world.allReduce(Span.of(ones), Op.SUM);
            assertThat(ones).containsOnly(2);
        });
    }

    @Test
    void aFailedCommunicatorGivesBackItsCredit() {
        Jobs.SHARED_MEMORY.run(2, Map.of("RANKWIRE_UNEXPECTED_LIMIT", "64K"), world -> {
            Communicator doomed = world.dup();
            Span data = Span.of(new byte[20_000]);
            for (int i = 0; world.rank() == 0 && i < 3; i++) doomed.send(data, 1, 0);
            // Unlike a barrier, this has rank 1 take in the messages before it.
            world.sendRecv(Span.of(new int[1]), 1 - world.rank(), Span.of(new int[1]), 1 - world.rank(), 1);
            assertThatThrownBy(() -> doomed.allReduce(1, world.rank() == 0 ? Op.SUM : Op.MAX))
                    .isInstanceOf(CollectiveMismatchException.class);
            world.barrier();
            if (world.rank() == 0) world.send(data, 1, 0); // Without credit it would wait for the receive.
            world.barrier();
            if (world.rank() == 1) world.recv(data, 0, 0);
        });
    }

    private static void assertLost(int rank, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        RankFailedException.class, e -> assertThat(e.ranks()).containsExactly(rank))
                .hasMessageContaining("rank " + rank + " has closed its job");
    }
}
