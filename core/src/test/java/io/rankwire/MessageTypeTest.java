package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTypeTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 5_000, 1 << 20})
    void aMessageOfAnotherTypeThrowsAndIsConsumed(int count) {
        Jobs.SHARED_MEMORY.run(2, world -> {
            if (world.rank() == 0) {
                Span longs = world.job().allocate(DataType.LONG, count);
                longs.segment().fill((byte) 1);
                for (int i = 0; i < 4; i++) world.send(longs, 1, 0);
                world.send(Span.of(new double[] {2.5}), 1, 0);
                return;
            }
            double[] doubles = new double[count];
            Span target = Span.of(doubles);
            List<Runnable> receives = List.of(
                    () -> world.recv(target, 0, 0),
                    () -> world.recvAsync(target, 0, 0).await(),
                    () -> world.claim(0, 0).recv(target));
            for (Runnable receive : receives) {
                assertThatThrownBy(receive::run)
                        .isInstanceOf(RankwireException.class)
                        .hasMessageContainingAll(count + " LONG", "DOUBLE", "BYTE");
            }
            assertThatThrownBy(() -> world.recv(Codec.DOUBLES, 0, 0))
                    .isInstanceOf(RankwireException.class)
                    .hasMessageContainingAll("holds LONG", "double[]", "use the sender's codec");
            assertThat(doubles).containsOnly(0);
            assertThat(world.recv(target, 0, 0).count()).isOne();
            assertThat(doubles[0]).isEqualTo(2.5);
        });
    }

    @Test
    void bytesOnEitherSideAndEmptyMessagesMatchAnyType() {
        Rankwire.run(1, world -> {
            Span one = Span.of(new long[] {0x3FF0_0000_0000_0000L});
            double[] got = new double[2];
            world.sendRecv(one.as(DataType.BYTE), 0, Span.of(got, 0, 1), 0, 0);
            world.sendRecv(one, 0, Span.of(got, 1, 1).as(DataType.BYTE), 0, 0);
            assertThat(got).containsExactly(1.0, 1.0);
            assertThat(world.sendRecv(Span.of(new int[0]), 0, Span.of(got), 0, 0)
                            .count())
                    .isZero();
        });
    }

    @Test
    void theOtherHalfOfAnExchangeStillGoes() {
        Rankwire.run(2, world -> {
            int[] got = new int[100_000];
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.sendRecv(Span.of(got), 1, Span.of(new float[1]), 1, 0))
                        .hasMessageContainingAll("INT", "FLOAT");
            } else {
                world.send(Span.of(new int[1]), 0, 0);
                assertThat(world.recv(Span.of(got), 0, 0).count()).isEqualTo(got.length);
            }
        });
    }

    @Test
    void neighboursMustAgreeOnTheType() {
        Rankwire.run(2, world -> {
            int[] other = {1 - world.rank()};
            try (Graph graph = Graph.of(world, other, other)) {
                DataType type = world.rank() == 0 ? DataType.INT : DataType.FLOAT;
                assertThatThrownBy(() -> graph.allGather(
                                Span.of(new int[1]).as(type),
                                Span.of(new int[1]).as(type)))
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContainingAll("INT", "FLOAT", "same type");
            }
        });
    }
}
