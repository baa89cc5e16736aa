package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Boxes and halos, against index arithmetic on the whole array. */
class HaloTest {
    private static final double UNTOUCHED = -1;

    @Test
    void aBoxHasTheElementsWhoseIndicesLieInIt() {
        var random = new Random(17);
        for (int trial = 0; trial < 2000; trial++) {
            long[] shape = random.longs(trial % 6, 1, 5).toArray();
            long[] start = Arrays.stream(shape)
                    .map(extent -> random.nextLong(extent) * random.nextInt(2))
                    .toArray();
            long[] count = new long[shape.length];
            Arrays.setAll(
                    count, i -> Math.min(shape[i] - start[i], random.nextLong(20) == 0 ? 0 : random.nextLong(1, 6)));
            int size = sizeOf(shape);
            double[] expected = IntStream.range(0, size)
                    .filter(flat -> {
                        long[] index = indexOf(flat, shape);
                        return IntStream.range(0, shape.length)
                                .allMatch(i -> index[i] >= start[i] && index[i] < start[i] + count[i]);
                    })
                    .asDoubleStream()
                    .toArray();
            double[] array = IntStream.range(-3, size).asDoubleStream().toArray();
            Span box = Span.of(array, 3, size).box(shape, start, count);
            int skipped = random.nextInt(expected.length + 1);
            double[] packed = new double[expected.length - skipped];
            box.slice(skipped, packed.length).copyTo(Span.of(packed));
            assertThat(packed).isEqualTo(Arrays.copyOfRange(expected, skipped, expected.length));

            double[] filled = new double[size];
            Arrays.fill(filled, UNTOUCHED);
            box.copyTo(Span.of(filled).box(shape, start, count));
            assertThat(Arrays.stream(filled).filter(cell -> cell != UNTOUCHED).toArray())
                    .isEqualTo(expected);
        }
    }

    @Test
    void nestedArraysOfAnyDepthHaveBoxes() {
        int[][][] cube = {{{0, 1}, {2, 3}}, {{4, 5}, {6, 7}}};
        long[] shape = {2, 2, 2};
        int[] face = new int[4];
        Span.ofRows(cube).box(shape, new long[] {0, 0, 1}, new long[] {2, 2, 1}).copyTo(Span.of(face));
        assertThat(face).containsExactly(1, 3, 5, 7);
        assertThat(Span.ofRows(new float[0][1][1][1]).type()).isEqualTo(DataType.FLOAT);
        assertThatIllegalArgumentException().isThrownBy(() -> Span.ofRows(new String[1][1][1]));
        assertThatIllegalArgumentException().isThrownBy(() -> Span.of(face).box(shape, new long[3], shape));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Span.ofRows(cube).box(shape, new long[] {0, 1, 0}, shape));
    }

    /** Even dimensions are periodic, blocks differ in size, and each cell has two components. */
    @ParameterizedTest
    @CsvSource({"1, 3, 1, true", "2, 1, 3, false", "6, 2, 2, true", "12, 3, 1, false", "12, 3, 2, true", "4, 4, 1, true"
    })
    void eachHaloCellGetsTheValueOfItsPlaceInTheWholeArray(int ranks, int dimensions, int width, boolean corners) {
        Jobs.SHARED_MEMORY.run(ranks, world -> {
            boolean[] periodic = new boolean[dimensions];
            for (int i = 0; i < dimensions; i += 2) periodic[i] = true;
            try (Grid grid = Grid.of(world, new int[dimensions], periodic)) {
                Blocks[] cuts = new Blocks[dimensions];
                Arrays.setAll(cuts, i -> Blocks.even(grid.size(i) * 3L + 1, grid.size(i)));
                long[] shape = new long[dimensions + 1];
                Arrays.setAll(shape, i -> i == dimensions ? 2 : cuts[i].count(grid.coordinate(i)) + 2L * width);
                double[] before = new double[sizeOf(shape)];
                double[] expected = new double[before.length];
                for (int flat = 0; flat < before.length; flat++) {
                    long[] index = indexOf(flat, shape);
                    double value = index[dimensions];
                    int inHalo = 0;
                    boolean outside = false;
                    for (int i = 0; i < dimensions; i++) {
                        long place = cuts[i].offset(grid.coordinate(i)) + index[i] - width;
                        if (index[i] < width || index[i] >= shape[i] - width) inHalo++;
                        outside |= !periodic[i] && (place < 0 || place >= cuts[i].extent());
                        value = 100 * value + Math.floorMod(place, cuts[i].extent());
                    }
                    before[flat] = inHalo == 0 ? value : UNTOUCHED;
                    expected[flat] = outside || (inHalo > 1 && !corners) ? UNTOUCHED : value;
                }
                double[] cells = before.clone();
                grid.exchangeHalo(Span.of(cells), shape, width, corners);
                assertThat(cells).isEqualTo(expected);
                Persistent exchange =
                        Persistent.of(() -> grid.exchangeHaloAsync(Span.of(cells), shape, width, corners));
                for (int step = 0; step < 2; step++) {
                    System.arraycopy(before, 0, cells, 0, cells.length);
                    exchange.start().await();
                    assertThat(cells).isEqualTo(expected);
                }
            }
        });
    }

    @Test
    void aWrongShapeIsNamed() {
        Rankwire.run(2, world -> {
            try (Grid grid = Grid.of(world, new int[] {2, 1})) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> grid.exchangeHalo(Span.of(new int[36]), new long[] {4, 4}, 1))
                        .withMessageContaining("the shape includes the halo");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> grid.exchangeHalo(Span.of(new int[25]), new long[] {5, 5}, 2))
                        .withMessageContaining("no room for a halo of width 2");
                world.barrier();
                long[] shape = {4, 4L + world.rank()};
                assertThatThrownBy(() -> grid.exchangeHalo(Span.of(new int[sizeOf(shape)]), shape, 1))
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageStartingWith("exchangeHalo on world/grid");
                world.barrier();
            }
        });
    }

    private static int sizeOf(long[] shape) {
        return (int) Arrays.stream(shape).reduce(1, Math::multiplyExact);
    }

    private static long[] indexOf(int flat, long[] shape) {
        long[] index = new long[shape.length];
        long rest = flat;
        for (int i = shape.length - 1; i >= 0; rest /= shape[i--]) index[i] = rest % shape[i];
        return index;
    }
}
