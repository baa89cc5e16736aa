package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Spans whose elements lie apart. */
class ScatteredSpanTest {
    /** Makes a span over fresh memory of so many doubles. */
    private static final List<IntFunction<Span>> SHAPES = List.of(
            count -> Span.of(new double[3 * count]).strided(count, 1, 3),
            count -> Span.of(Arena.ofAuto().allocate(16L * count, 8), DataType.DOUBLE)
                    .strided(count / 4, 4, 7),
            count -> Span.ofColumn(new double[count][2], 1),
            count -> Span.ofRows(new double[4][count / 4]),
            count ->
                    Span.of(new double[2 * count]).indexed(Blocks.at(new long[] {count, 1}, new long[] {count - 1, 1})),
            count -> Span.concat(
                    Span.of(new double[1]),
                    Span.of(Arena.ofAuto().allocate(8L * count, 8), DataType.DOUBLE)
                            .slice(0, count / 2),
                    Span.of(new double[2 * count]).strided(count / 2 - 1, 1, 2)));

    @Test
    void eachShapeViewsTheElementsThatItNames() {
        int[] flat = IntStream.range(0, 12).toArray();
        int[][] matrix = {{1, 2}, {3, 4, 5}};
        assertThat(ints(Span.of(flat).slice(1, 11).strided(3, 2, 4))).containsExactly(1, 2, 5, 6, 9, 10);
        assertThat(ints(Span.of(flat).indexed(Blocks.at(new long[] {9, 2}, new long[] {2, 1}))))
                .containsExactly(9, 10, 2);
        assertThat(ints(Span.ofRows(matrix).slice(1, 3))).containsExactly(2, 3, 4);
        assertThat(ints(Span.concat(Span.ofColumn(matrix, 1), Span.of(flat, 7, 1))))
                .containsExactly(2, 4, 7);
        Span.of(new int[] {-1, -2}).copyTo(Span.ofColumn(matrix, 0));
        assertThat(matrix).isDeepEqualTo(new int[][] {{-1, 2}, {-2, 4, 5}});
    }

    @ParameterizedTest
    @EnumSource
    void theyWorkInMessagesAndCollectives(Jobs jobs) {
        jobs.run(3, world -> {
            int rank = world.rank();
            for (int count : new int[] {4, 1000, 40_000}) {
                for (int shape = 0; shape < SHAPES.size(); shape++) {
                    Span mine = SHAPES.get(shape).apply(count);
                    IntFunction<Span> other = SHAPES.get((shape + rank) % SHAPES.size());
                    Span result = other.apply(count);
                    Span all = other.apply(3 * count);
                    Span.of(values(count, i -> i + rank)).copyTo(mine);
                    world.sendRecv(mine, (rank + 1) % 3, result, (rank + 2) % 3, 0);
                    check(result, i -> i + (rank + 2) % 3);
                    world.allReduce(mine, result, Op.AVERAGE);
                    check(result, i -> i + 1);
                    world.allGatherAsync(mine, all).await();
                    check(all, i -> i % count + i / count);
                    world.reduceScatter(all, result, Op.SUM);
                    check(result, i -> 3 * (i + rank));
                    world.allToAll(all, all);
                    check(all, i -> i % count + rank);
                    world.scan(mine, mine, Op.ofDoubles((left, _) -> left));
                    check(mine, i -> i);
                    world.bcast(result, 1);
                    check(result, i -> 3 * (i + 1));
                }
            }
        });
    }

    @Test
    void onlyElementsThatReallyMeetOverlap() {
        Rankwire.run(1, world -> {
            Span matrix = Span.of(new double[] {1, 0, 2, 0});
            Span first = matrix.strided(2, 1, 2);
            world.sendRecv(first, 0, matrix.slice(1, 3).strided(2, 1, 2), 0, 0);
            check(matrix, i -> i / 2 + 1);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.sendRecv(first, 0, matrix.slice(1, 2), 0, 0))
                    .withMessageContaining("overlap");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.recv(Span.concat(first, first), 0, 0))
                    .withMessageContaining("an element twice");
            assertThatIllegalArgumentException().isThrownBy(() -> matrix.strided(3, 1, 2));
            assertThatIllegalArgumentException().isThrownBy(() -> Span.ofColumn(new int[][] {{1, 2}, {3}}, 1));
            assertThatIllegalArgumentException().isThrownBy(() -> Span.concat(first, Span.of(new int[1])));
        });
    }

    private static int[] ints(Span span) {
        int[] packed = new int[(int) span.count()];
        span.copyTo(Span.of(packed));
        return packed;
    }

    private static double[] values(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).asDoubleStream().toArray();
    }

    private static void check(Span span, IntUnaryOperator expected) {
        double[] packed = new double[(int) span.count()];
        span.copyTo(Span.of(packed));
        assertThat(Arrays.mismatch(packed, values(packed.length, expected))).isEqualTo(-1);
    }
}
