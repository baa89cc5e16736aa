package io.rankwire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryLifetimeTest {
    /** So large that freeing it unmaps it, and a late access would crash. */
    private static final int HUGE = 48 << 20;

    @ParameterizedTest
    @ValueSource(ints = {8, 20_000, 4 << 20})
    void confinedMemoryIsWrittenOnlyOnceItsOwnerIsBack(int bytes) {
        var sent = new CountDownLatch(1);
        Jobs.SHARED_MEMORY.run(2, world -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment memory = arena.allocate(bytes);
                Span span = Span.of(memory, DataType.BYTE);
                if (world.rank() == 0) {
                    memory.fill((byte) 9);
                    world.recv(Span.of(new int[0]), 1, 1);
                    world.sendSync(span, 1, 0);
                    sent.countDown();
                    return;
                }
                Request receive = world.recvAsync(span, 0, 0);
                world.send(Span.of(new int[0]), 0, 1);
                sent.await();
                assertThat(memory.toArray(JAVA_BYTE)).isEqualTo(new byte[bytes]);
                assertThat(receive.await().bytes()).isEqualTo(bytes);
                assertThat(memory.mismatch(arena.allocate(bytes).fill((byte) 9)))
                        .isEqualTo(-1);
            }
        });
    }

    @Test
    void confinedMemoryIsReadOnlyWhileItsOwnerIsInside() {
        var looked = new CountDownLatch(1);
        Jobs.SHARED_MEMORY.run(2, world -> {
            if (world.rank() == 1) {
                Request receive = world.recvAsync(world.job().allocate(DataType.BYTE, 4 << 20), 0, 0);
                assertThatThrownBy(() -> receive.await(Duration.ofMillis(300)))
                        .isInstanceOf(WaitTimeoutException.class);
                looked.countDown();
                receive.await();
                world.barrier();
                return;
            }
            try (Arena arena = Arena.ofConfined()) {
                Request send = world.sendAsync(Span.of(arena.allocate(4 << 20), DataType.BYTE), 1, 0);
                assertThatThrownBy(send::toFuture)
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("confined");
                assertThatThrownBy(() -> CompletableFuture.runAsync(send::await).join())
                        .hasCauseInstanceOf(WrongThreadException.class);
                looked.await();
                world.barrier();
                send.await();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void closingAnArenaUnderARequestIsReportedOnBothSides(Jobs jobs) {
        for (Supplier<Arena> arenas : List.<Supplier<Arena>>of(Arena::ofConfined, Arena::ofShared)) {
            jobs.run(2, world -> {
                Span heap = Span.of(new byte[HUGE]);
                if (world.rank() == 0) {
                    Request send;
                    Request receive;
                    try (Arena arena = arenas.get()) {
                        send = world.sendAsync(Span.of(arena.allocate(HUGE), DataType.BYTE), 1, 0);
                        receive = world.recvAsync(Span.of(arena.allocate(HUGE), DataType.BYTE), 1, 0);
                    }
                    world.barrier();
                    assertThatThrownBy(send::await)
                            .isInstanceOf(RankwireException.class)
                            .hasMessageContaining("arena was closed");
                    assertThatThrownBy(receive::await)
                            .isInstanceOf(RankwireException.class)
                            .hasMessageContaining("arena was closed");
                } else {
                    world.barrier();
                    assertThatThrownBy(() -> world.recv(heap, 0, 0)).hasMessageContaining("the sender could not read");
                    world.send(heap, 0, 0);
                }
                world.barrier();
            });
        }
    }

    @Test
    void aCollectiveOutlivesAConfinedArena() {
        Rankwire.run(2, world -> {
            if (world.rank() == 1) {
                byte[] data = new byte[HUGE];
                world.allReduce(Span.of(data), Op.SUM);
                assertThat(data[HUGE - 1]).isEqualTo((byte) 5);
                return;
            }
            Request pending;
            try (Arena arena = Arena.ofConfined()) {
                pending = world.allReduceAsync(Span.of(arena.allocate(HUGE).fill((byte) 5), DataType.BYTE), Op.SUM);
            }
            assertThatThrownBy(pending::await).hasMessageContaining("arena was closed");
        });
    }

    @Test
    void aPendingSendKeepsItsMemoryReachable() {
        Jobs.SHARED_MEMORY.run(2, world -> {
            if (world.rank() == 0)
                world.sendAsync(Span.of(Arena.ofAuto().allocate(HUGE).fill((byte) 3), DataType.BYTE), 1, 0);
            System.gc();
            world.barrier();
            if (world.rank() == 1) {
                Span data = world.job().allocate(DataType.BYTE, HUGE);
                world.recv(data, 0, 0);
                assertThat(data.segment().get(JAVA_BYTE, HUGE - 1)).isEqualTo((byte) 3);
            }
            world.barrier();
        });
    }

    /** Whenever another thread closes it, a receive that returns has the bytes that were sent. */
    @ParameterizedTest
    @ValueSource(ints = {64, 20_000, 300_000})
    void anArenaThatClosesInMidSendNeverGivesWrongData(int bytes) {
        Jobs.SHARED_MEMORY.run(2, world -> {
            for (int round = 0; round < 40; round++) {
                try (Communicator comm = world.dup()) {
                    if (comm.rank() == 0) sendUntilClosed(comm, bytes, round);
                    else receiveUntilEmpty(comm, bytes, round);
                }
            }
        });
    }

    private static void sendUntilClosed(Communicator comm, int bytes, int round) throws InterruptedException {
        Arena arena = Arena.ofShared();
        Span data = Span.of(arena.allocate(bytes).fill((byte) (round + 1)), DataType.BYTE);
        Thread closer = Thread.ofPlatform().start(arena::close);
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100_000_000; i++) comm.send(data, 1, 0);
                })
                .hasMessageContainingAll("arena", "closed");
        closer.join();
        comm.send(Span.of(new byte[0]), 1, 0);
    }

    private static void receiveUntilEmpty(Communicator comm, int bytes, int round) {
        Span target = comm.job().allocate(DataType.BYTE, bytes);
        MemorySegment expected = MemorySegment.ofArray(new byte[bytes]).fill((byte) (round + 1));
        for (int i = 0; i < 100_000_001; i++) {
            try {
                if (comm.recv(target, 0, 0).bytes() == 0) return;
            } catch (RankwireException e) {
                assertThat(e).hasMessageContaining("the sender could not read");
                continue;
            }
            assertThat(target.segment().mismatch(expected)).isEqualTo(-1);
            target.segment().fill((byte) 0);
        }
    }
}
