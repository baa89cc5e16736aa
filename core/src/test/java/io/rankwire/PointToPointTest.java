package io.rankwire;

import static io.rankwire.Communicator.ANY_SOURCE;
import static io.rankwire.Communicator.ANY_TAG;
import static io.rankwire.Communicator.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PointToPointTest {
    @ParameterizedTest
    @EnumSource
    void messagesMatchInTheOrderSentWhateverTheirSize(Jobs jobs) {
        jobs.run(3, Map.of("RANKWIRE_UNEXPECTED_LIMIT", "1M"), world -> {
            if (world.rank() > 0) {
                var random = new Random(world.rank());
                List<Request> sends = new ArrayList<>();
                for (int i = 0; i < 400; i++) {
                    int[] data = new int[1 + random.nextInt(1 << random.nextInt(18))];
                    data[0] = data[data.length - 1] = i;
                    sends.add(
                            i % 50 == 0
                                    ? world.sendSyncAsync(Span.of(data), 0, i % 3)
                                    : world.sendAsync(Span.of(data), 0, i % 3));
                }
                Request.awaitAll(sends);
                return;
            }
            int[] next = new int[3];
            int[] data = new int[1 << 17];
            for (int i = 0; i < 800; i++) {
                Status status = world.recv(Span.of(data), ANY_SOURCE, ANY_TAG);
                int expected = next[status.source()]++;
                assertThat(List.of(data[0], data[(int) status.count() - 1], status.tag()))
                        .containsExactly(expected, expected, expected % 3);
            }
        });
    }

    @Test
    void aMessageGoesToTheFittingReceiveThatWasPostedFirst() {
        Rankwire.run(2, world -> {
            int[] got = new int[5];
            int[][] patterns = {{1, 6}, {ANY_SOURCE, ANY_TAG}, {1, 5}, {ANY_SOURCE, 5}, {1, ANY_TAG}};
            List<Request> receives = new ArrayList<>();
            for (int i = 0; world.rank() == 0 && i < 5; i++)
                receives.add(world.recvAsync(Span.of(got, i, 1), patterns[i][0], patterns[i][1]));
            world.reduce(Span.of(new int[1]), Span.of(new int[1]), Op.SUM, 0); // Must match none of them.
            world.barrier();
            for (int i = 1; world.rank() == 1 && i <= 5; i++) world.send(Span.of(new int[] {i}), 0, i < 5 ? 5 : 6);
            Request.awaitAll(receives);
            if (world.rank() == 0) assertThat(got).containsExactly(5, 1, 2, 3, 4);
        });
    }

    @Test
    void communicatorsDoNotShareMessagesAndNumberTheirOwnRanks() {
        Rankwire.run(2, world -> {
            Communicator reversed = world.split(0, -world.rank());
            if (world.rank() == 0) {
                world.send(Span.of(new int[] {1}), 1, 0);
                reversed.send(Span.of(new int[] {2}), 0, 0);
                return;
            }
            int[] data = new int[1];
            assertThat(reversed.recv(Span.of(data), ANY_SOURCE, ANY_TAG).source())
                    .isEqualTo(1);
            assertThat(data[0]).isEqualTo(2);
        });
    }

    @Test
    void aHundredThousandPendingMatchInAnyOrder() {
        int count = 100_000;
        Rankwire.run(2, world -> {
            int[] data = new int[2 * count];
            List<Request> requests = new ArrayList<>();
            for (int tag = 0; tag < count; tag++) {
                data[tag] = tag;
                requests.add(world.sendAsync(Span.of(data, tag, 1), 1 - world.rank(), tag));
            }
            for (int tag = count - 1; tag >= 0; tag--) {
                requests.add(world.recvAsync(
                        Span.of(data, count + tag, 1), tag % 2 == 0 ? ANY_SOURCE : 1 - world.rank(), tag));
            }
            Request.awaitAll(requests);
            assertThat(Arrays.mismatch(data, 0, count, data, count, 2 * count)).isEqualTo(-1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void pastItsCreditASenderWaitsButAnyMessageCanStillBeReceived(Jobs jobs) {
        jobs.run(2, Map.of("RANKWIRE_UNEXPECTED_LIMIT", "64K"), world -> {
            if (world.rank() == 0) {
                List<Request> sends = new ArrayList<>();
                for (int tag = 0; tag < 1000; tag++) sends.add(world.sendAsync(Span.of(new byte[1024]), 1, tag));
                sends.getLast().await();
                assertThat(sends.stream().filter(Request::isDone).count()).isBetween(2L, 65L);
                world.barrier();
                Request.awaitAll(sends);
            } else {
                world.recv(Span.of(new byte[1024]), 0, 999);
                world.barrier();
                for (int tag = 0; tag < 999; tag++)
                    assertThat(world.recv(Span.of(new byte[1024]), 0, ANY_TAG).tag())
                            .isEqualTo(tag);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLongMessageIsTruncatedAndTheCommunicatorGoesOn(Jobs jobs) {
        jobs.run(2, world -> {
            for (int count : new int[] {10, 10_000, 1_000_000}) {
                Span memory = world.job().allocate(DataType.INT, count);
                if (world.rank() == 0) {
                    memory.segment().fill((byte) 1);
                    world.send(memory, 1, 3);
                    continue;
                }
                assertThatThrownBy(() -> world.recv(memory.slice(0, count / 2), 0, ANY_TAG))
                        .isInstanceOf(TruncatedMessageException.class)
                        .hasMessageContainingAll(
                                "recv on world from rank 0, tag 3", count + " INT", "room for " + count / 2);
                assertThat(memory.segment()
                                .mismatch(memory.slice(count / 2, count / 2).segment()))
                        .isZero();
                assertThat(memory.slice(count / 2, count / 2).segment().toArray(ValueLayout.JAVA_INT))
                        .containsOnly(0);
            }
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void aSynchronousSendWaitsForItsReceive() {
        Rankwire.run(2, world -> {
            if (world.rank() == 0) {
                Request send = world.sendSyncAsync(Span.of(new int[0]), 1, 0);
                assertThatThrownBy(() -> send.await(Duration.ofMillis(50)))
                        .isInstanceOf(WaitTimeoutException.class)
                        .hasMessageContaining("sendSyncAsync on world to rank 1");
                world.barrier();
                send.await();
            } else {
                world.barrier();
                assertThat(world.recv(Span.of(new int[4]), 0, 0).count()).isZero();
            }
        });
    }

    @Test
    void probesSeeWithoutTaking() {
        Rankwire.run(2, world -> {
            Request early = world.probeAsync(1 - world.rank(), ANY_TAG);
            assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
            world.barrier();
            Request send = world.sendAsync(Span.of(new double[200_000]), 1 - world.rank(), 4);
            assertThat(early.await().count()).isEqualTo(200_000);
            assertThat(world.tryProbe(ANY_SOURCE, 5)).isEmpty();
            assertThat(world.tryProbe(ANY_SOURCE, 4)).contains(world.probe(ANY_SOURCE, ANY_TAG));
            assertThat(world.recv(Span.of(new byte[2_000_000]), ANY_SOURCE, 4).count())
                    .isEqualTo(1_600_000);
            send.await();
        });
    }

    @Test
    void noRankFinishesAtOnceAndARankReachesItself() {
        Rankwire.run(1, world -> {
            int[] data = {7};
            world.sendSync(Span.of(data), NO_RANK, 0);
            for (Status status : List.of(
                    world.recv(Span.of(data), NO_RANK, 0),
                    world.probe(NO_RANK, 0),
                    world.recvAsync(Span.of(data), NO_RANK, 0).await())) {
                assertThat(List.of(status.source(), status.tag(), (int) status.count()))
                        .containsExactly(NO_RANK, ANY_TAG, 0);
            }
            long[] big = new Random(1).longs(500_000).toArray();
            long[] copy = new long[big.length];
            assertThat(world.sendRecvAsync(Span.of(big), 0, Span.of(copy), 0, 1)
                            .await()
                            .count())
                    .isEqualTo(big.length);
            assertThat(copy).isEqualTo(big);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLongSendProgressesAcrossABarrierAndWhileItsRankIsAway(Jobs jobs) {
        var received = new CountDownLatch(1);
        jobs.run(2, world -> {
            Span data = Span.of(new byte[8 << 20]);
            if (world.rank() == 0) {
                Request first = world.sendAsync(data, 1, 0);
                world.barrier();
                Request second = world.sendAsync(data, 1, 0);
                received.await();
                Request.awaitAll(List.of(first, second));
            } else {
                world.recv(data, 0, 0);
                world.barrier();
                assertThat(world.recv(data, 0, 0).bytes()).isEqualTo(8 << 20);
                received.countDown();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void manyVirtualAndPlatformThreadsShareOneCommunicator(Jobs jobs) {
        var exchanges = new AtomicInteger();
        jobs.run(2, world -> {
            try (var virtual = Executors.newVirtualThreadPerTaskExecutor();
                    var platform = Executors.newCachedThreadPool()) {
                List<Future<?>> results = new ArrayList<>();
                for (int thread = 0; thread < 300; thread++) {
                    int tag = world.rank() == 0 ? thread : 299 - thread;
                    results.add((thread % 50 == 0 ? platform : virtual).submit(() -> {
                        for (int i = 0; i < 10; i++) {
                            int[] in = new int[i == 5 ? 70_000 : 1];
                            int[] out = new int[in.length];
                            out[out.length - 1] = tag + i;
                            world.sendRecv(Span.of(out), 1 - world.rank(), Span.of(in), 1 - world.rank(), tag);
                            if (in[in.length - 1] == tag + i) exchanges.incrementAndGet();
                        }
                    }));
                }
                for (Future<?> result : results) result.get();
            }
        });
        assertThat(exchanges.get()).isEqualTo(6000);
    }
}
