package io.rankwire;

import static io.rankwire.Communicator.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridTest {
    @Test
    void sizesAreAsEqualAsCanBe() {
        assertThat(Grid.balance(72, 0, 0)).containsExactly(9, 8);
        assertThat(Grid.balance(360, 0, 0, 0)).containsExactly(9, 8, 5);
        assertThat(Grid.balance(7, 0, 0)).containsExactly(7, 1);
        assertThat(Grid.balance(24, 0, 4, 0)).containsExactly(3, 4, 2);
        assertThat(Grid.balance(Integer.MAX_VALUE, new int[64])).startsWith(Integer.MAX_VALUE, 1);
        assertThatIllegalArgumentException().isThrownBy(() -> Grid.balance(7, 0, 3));
        assertThatIllegalArgumentException().isThrownBy(() -> Grid.balance(8, 2, 2));
    }

    @Test
    void ranksHavePlacesAndNeighbours() {
        Rankwire.run(6, world -> {
            try (Grid grid = Grid.of(world, new int[2], false, true);
                    Grid column = grid.subGrid(0)) {
                int row = world.rank() / 2;
                assertThat(grid.coordinatesOf(world.rank())).containsExactly(row, world.rank() % 2);
                assertThat(grid.shift(0, 2)).isEqualTo(row == 0 ? world.rank() + 4 : NO_RANK);
                assertThat(grid.shift(1, -3)).isEqualTo(world.rank() ^ 1);
                assertThat(List.of(grid.rankAt(2, -1), grid.rankAt(3, 0))).containsExactly(5, NO_RANK);
                assertThat(column.coordinate(0)).isEqualTo(row);
                assertThat(column.communicator().allReduce(world.rank(), Op.SUM))
                        .isEqualTo(6 + 3 * (world.rank() % 2));
            }
        });
    }

    /** With one or two ranks in a ring, both neighbours are the same rank, and only the direction tells the blocks apart. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 9})
    void blocksArriveFromTheRightDirection(int ranks) {
        Rankwire.run(ranks, world -> {
            Grid grid = Grid.of(world, new int[2], true, false);
            int[] out =
                    IntStream.range(0, 4).map(edge -> 10 * world.rank() + edge).toArray();
            int[] in = {-1, -1, -1, -1};
            int[] gathered = in.clone();
            grid.allToAll(Span.of(out), Span.of(in));
            grid.allGatherAsync(Span.of(out, 0, 1), Span.of(gathered)).await();
            for (int edge = 0; edge < 4; edge++) {
                int source = grid.sources().get(edge);
                assertThat(in[edge]).isEqualTo(source == NO_RANK ? -1 : 10 * source + (edge ^ 1));
                assertThat(gathered[edge]).isEqualTo(source == NO_RANK ? -1 : 10 * source);
            }
        });
    }

    @Test
    void aGraphHasDirectedAndRepeatedEdges() {
        Rankwire.run(3, world -> {
            int[][] sources = {{}, {0, 0}, {1, 0}};
            int[][] destinations = {{1, 2, 1}, {2}, {}};
            int rank = world.rank();
            Graph graph = Graph.of(world, sources[rank], destinations[rank]);
            int[] in = new int[sources[rank].length];
            graph.allToAll(
                    Span.of(IntStream.range(0, destinations[rank].length)
                            .map(i -> 10 * rank + i)
                            .toArray()),
                    Span.of(in));
            assertThat(in).isEqualTo(new int[][] {{}, {0, 2}, {10, 1}}[rank]);
            assertThatThrownBy(() -> Graph.of(world, new int[0], destinations[rank]))
                    .isInstanceOf(CollectiveMismatchException.class);
        });
    }

    @Test
    void oneWrongCountFailsTheGraphOnAllRanks() {
        Rankwire.run(5, world -> {
            Grid ring = Grid.of(world, new int[1], true);
            assertThatThrownBy(() -> {
                        for (int step = 0; step < 5; step++) {
                            int count = world.rank() == 2 ? 1 : 2;
                            ring.allToAll(
                                    List.of(Span.of(new int[2]), Span.of(new int[count])),
                                    List.of(Span.of(new int[2]), Span.of(new int[2])));
                        }
                    })
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("rank 2 sent 4 bytes, rank 3 expected 8");
            world.barrier();
        });
    }

    @Test
    void revokingACommunicatorRevokesItsGrid() {
        Rankwire.run(2, world -> {
            Communicator comm = world.dup();
            Grid grid = Grid.of(comm, new int[1]);
            world.barrier();
            if (world.rank() == 0) comm.revoke();
            assertThatThrownBy(() -> grid.allGather(Span.of(new int[1]), Span.of(new int[2])))
                    .hasMessageContaining("revoked");
        });
    }
}
