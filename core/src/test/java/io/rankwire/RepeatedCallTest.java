package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A short collective whose like has been made before takes a quicker way, which must not show. */
class RepeatedCallTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7, 16})
    void ranksMayTakeEitherWayAndBeLate(int size) {
        Jobs.SHARED_MEMORY.run(size, world -> {
            var own = new Random(world.rank());
            for (int call = 0; call < 600; call++) {
                if (own.nextInt(200) == 0) Thread.sleep(3);
                boolean async = own.nextInt(4) == 0;
                int root = call / 40 % size;
                int count = call % 3 == 0 ? 30 : 1;
                long[] data = new long[count];
                long[] sum = new long[count];
                Arrays.fill(data, call + world.rank());
                long expected = (long) size * call + size * (size - 1L) / 2;
                switch (call / 10 % 4) {
                    case 0 -> {
                        if (async) world.allReduceAsync(Span.of(data), Op.SUM).await();
                        else world.allReduce(Span.of(data), Op.SUM);
                        assertThat(data).containsOnly(expected);
                    }
                    case 1 -> {
                        if (async) world.bcastAsync(Span.of(data), root).await();
                        else world.bcast(Span.of(data), root);
                        assertThat(data).containsOnly(call + root);
                    }
                    case 2 -> {
                        if (async)
                            world.reduceAsync(Span.of(data), Span.of(sum), Op.SUM, root)
                                    .await();
                        else world.reduce(Span.of(data), Span.of(sum), Op.SUM, root);
                        assertThat(sum).containsOnly(world.rank() == root ? expected : 0);
                    }
                    default -> world.barrier();
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7})
    void blocksGoWhereTheyBelong(int size) {
        Jobs.THREADS.run(size, world -> {
            int me = world.rank();
            for (int call = 0; call < 120; call++) {
                if (call % 31 == me) Thread.sleep(3);
                int root = call / 10 % size;
                int base = call * 10_000;
                int[] mine = IntStream.range(0, 2).map(i -> base + 100 * me + i).toArray();
                int[] all = IntStream.range(0, 2 * size)
                        .map(i -> base + 100 * me + i)
                        .toArray();
                int[] gathered = IntStream.range(0, 2 * size)
                        .map(i -> base + 100 * (i / 2) + i % 2)
                        .toArray();
                int[] one = new int[2];
                int[] many = new int[2 * size];
                world.allGather(Span.of(mine), Span.of(many));
                assertThat(many).isEqualTo(gathered);
                world.allToAll(Span.of(all), Span.of(many));
                assertThat(many)
                        .isEqualTo(Arrays.stream(gathered)
                                .map(value -> value + 2 * me)
                                .toArray());
                world.gather(Span.of(mine), me == root ? Span.of(many) : null, root);
                if (me == root) assertThat(many).isEqualTo(gathered);
                world.scatter(me == root ? Span.of(all) : null, Span.of(one), root);
                assertThat(one).containsExactly(base + 100 * root + 2 * me, base + 100 * root + 2 * me + 1);
                world.reduceScatter(Span.of(all), Span.of(one), Op.SUM);
                int first = size * (base + 2 * me) + 50 * size * (size - 1);
                assertThat(one).containsExactly(first, first + size);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 7, 12})
    void theBitsAreThoseOfTheFirstCall(int size) {
        Jobs.THREADS.run(size, world -> {
            for (int count : new int[] {3, 40}) {
                double[] data = new Random(world.rank())
                        .doubles(count)
                        .map(x -> Math.pow(10, 16 * x) * (x - 0.5))
                        .toArray();
                double[] first = new double[count];
                world.allReduce(Span.of(data), Span.of(first), Op.SUM);
                for (int call = 0; call < 50; call++) {
                    double[] again = new double[count];
                    world.allReduce(Span.of(data), Span.of(again), Op.SUM);
                    assertThat(again).isEqualTo(first);
                }
            }
        });
    }

    @Test
    void aMismatchBetweenFamiliarCallsIsNamed() {
        Jobs.THREADS.run(3, world -> {
            // It fails the communicator, and so the earlier call of a rank that is still in that.
            assertThatThrownBy(() -> {
                        world.allReduce(1, Op.MIN);
                        world.allReduce(1, Op.MAX);
                        world.allReduce(1, world.rank() == 1 ? Op.MIN : Op.MAX);
                    })
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("allReduce #3 on world");
        });
    }

    @Test
    void itsArgumentsAreStillChecked() {
        Jobs.THREADS.run(2, world -> {
            Span all = Span.of(new int[4]);
            world.allReduce(all.slice(0, 2), all.slice(2, 2), Op.SUM);
            assertThatThrownBy(() -> world.allReduce(all.slice(0, 2), all.slice(1, 2), Op.SUM))
                    .hasMessageContaining("overlap");
            assertThatThrownBy(() -> world.allReduce(all.slice(0, 2), all.slice(2, 1), Op.SUM))
                    .hasMessageContaining("same count");
            assertThatThrownBy(() -> world.allReduce(all.slice(0, 2), Span.of(new float[2]), Op.SUM))
                    .hasMessageContaining("same type");
            world.barrier();
        });
    }
}
