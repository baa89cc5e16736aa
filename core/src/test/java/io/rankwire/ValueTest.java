package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ObjectInputFilter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Claimed messages, codecs and persistent calls. */
class ValueTest {
    record Point(int x, List<String> names) implements Serializable {}

    @ParameterizedTest
    @EnumSource
    void threadsReceiveValuesOfUnknownSizeSideBySide(Jobs jobs) {
        jobs.run(3, world -> {
            if (world.rank() > 0) {
                for (int tag = 0; tag < 20; tag++) world.send(text(world.rank(), tag), Codec.STRING, 0, tag);
                return;
            }
            try (var threads = Executors.newFixedThreadPool(4)) {
                Callable<Received<String>> receive =
                        () -> world.recv(Codec.STRING, Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                for (Future<Received<String>> future : threads.invokeAll(Collections.nCopies(40, receive))) {
                    Received<String> received = future.get();
                    assertThat(received.value().equals(text(received.source(), received.tag())))
                            .isTrue();
                }
            }
        });
    }

    @Test
    void aClaimedMessageIsHiddenFromOtherReceives() {
        Rankwire.run(1, world -> {
            assertThat(world.tryClaim(0, 0)).isEmpty();
            Request sent = world.sendSyncAsync(Span.of(new int[] {1, 2}), 0, 0);
            world.send(Span.of(new int[] {3}), 0, 0);
            Message first = world.claim(0, 0);
            assertThat(world.recv(Codec.INTS, 0, 0).value()).containsExactly(3);
            int[] data = new int[(int) first.status().count()];
            assertThat(sent.isDone()).isFalse();
            first.recvAsync(Span.of(data)).await();
            assertThat(data).containsExactly(1, 2);
            assertThatIllegalStateException().isThrownBy(() -> first.recv(Span.of(data)));
            assertThat(world.claim(Communicator.NO_RANK, 0).recv(Span.of(data)).source())
                    .isEqualTo(Communicator.NO_RANK);
        });
    }

    @Test
    void collectivesCarryValuesOfEverySize() {
        Rankwire.run(4, world -> {
            int rank = world.rank();
            assertThat(world.bcast(rank == 2 ? "grüße" : null, Codec.STRING, 2)).isEqualTo("grüße");
            assertThat(world.allGather(new boolean[rank], Codec.BOOLEANS))
                    .map(flags -> flags.length)
                    .containsExactly(0, 1, 2, 3);
            List<double[]> gathered = world.gather(
                    DoubleStream.generate(() -> rank).limit(50_000L * rank).toArray(), Codec.DOUBLES, 1);
            assertThat(gathered)
                    .map(values -> Arrays.stream(values).sum())
                    .isEqualTo(rank == 1 ? List.of(0.0, 5e4, 2e5, 4.5e5) : List.of());
        });
    }

    @Test
    void aValueThatCannotTravelHoldsUpNobody() {
        Rankwire.run(2, world -> {
            boolean first = world.rank() == 0;
            Codec<String> small = Codec.STRING.withLimit(3);
            assertThatThrownBy(() -> world.allGather(first ? null : "text", Codec.STRING))
                    .hasMessageContaining(first ? "the value is null" : "rank 0's value could not be encoded");
            assertThatThrownBy(() -> world.bcast("text", first ? Codec.STRING : small, 0))
                    .isInstanceOf(TruncatedMessageException.class);
            if (first) {
                assertThatIllegalArgumentException().isThrownBy(() -> world.send("text", small, 1, 0));
                for (String text : List.of("x".repeat(1 << 20), "odd", "ok")) world.send(text, Codec.STRING, 1, 0);
            } else {
                assertThatThrownBy(() -> world.recv(small, 0, 0))
                        .hasMessageContaining("1048576 bytes, past the codec's limit of 3");
                assertThatThrownBy(() -> world.recv(Codec.INTS, 0, 0)).hasMessageContaining("no whole number of INT");
                assertThat(world.recv(small, 0, 0).value()).isEqualTo("ok");
            }
        });
    }

    @Test
    void serializationTakesOnlyWhatItsFilterAllows() {
        Codec<Point> open =
                Codec.serialized(Point.class, ObjectInputFilter.Config.createFilter("io.rankwire.*;java.base/*"));
        Codec<Point> narrow = Codec.serialized(Point.class, ObjectInputFilter.Config.createFilter("io.rankwire.*"));
        var point = new Point(1, new ArrayList<>(List.of("a")));
        Rankwire.run(1, world -> {
            world.send(point, open, 0, 0);
            world.sendAsync(point, open, 0, 0).await();
            assertThat(world.recv(open, 0, 0).value()).isEqualTo(point);
            assertThatThrownBy(() -> world.recv(narrow, 0, 0))
                    .isInstanceOf(RankwireException.class)
                    .hasMessageContaining("REJECTED");
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_000})
    void aPersistentCallIsMadeOnceAndSeesNewData(int count) {
        Jobs.SHARED_MEMORY.run(3, world -> {
            int[] mine = new int[count];
            int[][] got = new int[4][2 * count];
            Grid ring = Grid.of(world, new int[1], true);
            int next = ring.shift(0, 1);
            int previous = ring.shift(0, -1);
            var calls = new AtomicInteger();
            List<Persistent> all = Stream.<Supplier<Request>>of(
                            () -> world.recvAsync(Span.of(got[0]), Communicator.ANY_SOURCE, 0),
                            () -> world.sendAsync(Span.of(mine), next, 0),
                            () -> world.sendRecvAsync(Span.of(mine), next, Span.of(got[1]), previous, 1),
                            () -> world.allReduceAsync(Span.of(mine), Span.of(got[2], 0, count), Op.SUM),
                            () -> ring.allGatherAsync(Span.of(mine), Span.of(got[3])))
                    .map(call -> Persistent.of(() -> calls.incrementAndGet() > 0 ? call.get() : null))
                    .toList();
            for (int step = 0; step < 20; step++) {
                Arrays.fill(mine, step + world.rank());
                assertThat(Request.awaitAll(all.stream().map(Persistent::start).toList())
                                .getFirst()
                                .source())
                        .isEqualTo(previous);
                assertThat(Arrays.stream(got).map(data -> data[count - 1]))
                        .containsExactly(step + previous, step + previous, 3 * step + 3, step + previous);
            }
            assertThat(calls).hasValue(all.size());
            Request pending = all.getFirst().start();
            assertThatIllegalStateException().isThrownBy(all.getFirst()::start);
            assertThat(pending.cancel()).isTrue();
            world.barrier();
        });
    }

    private static String text(int rank, int tag) {
        return (rank + "é" + tag).repeat(tag == 19 ? 2_000_000 : tag * tag * tag);
    }
}
