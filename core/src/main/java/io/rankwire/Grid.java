package io.rankwire;

import io.rankwire.internal.api.comm.Factors;
import io.rankwire.internal.api.comm.RankGrid;

/**
 * The ranks of a communicator as a Cartesian grid, numbered with the last dimension fastest.
 *
 * <p>As a {@link Graph}, its sources and its destinations are both: the rank below and the rank above in dimension 0,
 * then those in dimension 1, and so on. Past an edge that is not periodic lies {@link Communicator#NO_RANK}.
 */
public sealed interface Grid extends Graph permits RankGrid {
    /**
     * Makes a grid. It is a collective. {@code Grid.of(world, new int[2])} is a plane that is as square as can be.
     *
     * @param communicator the ranks, all of which are in the grid
     * @param sizes the ranks along each dimension; zeros are chosen as by {@link #balance}
     * @param periodic for each dimension, whether its ends meet; or nothing, if none do
     * @return the grid
     */
    static Grid of(Communicator communicator, int[] sizes, boolean... periodic) {
        return RankGrid.of(communicator, sizes, periodic);
    }

    /**
     * Chooses a grid's sizes.
     *
     * @param ranks their product
     * @param sizes for each of up to 64 dimensions its size, or 0 to have it chosen
     * @return all sizes, with the chosen ones as equal as can be, and the larger first
     */
    static int[] balance(int ranks, int... sizes) {
        return Factors.balance(ranks, sizes);
    }

    /** {@return the number of dimensions} */
    int dimensions();

    /**
     * {@return the number of ranks along a dimension}
     *
     * @param dimension from 0
     */
    int size(int dimension);

    /**
     * {@return whether the ends of a dimension meet}
     *
     * @param dimension from 0
     */
    boolean isPeriodic(int dimension);

    /**
     * {@return this rank's place along a dimension, from 0}
     *
     * @param dimension from 0
     */
    int coordinate(int dimension);

    /**
     * {@return a rank's place along each dimension}
     *
     * @param rank of the communicator
     */
    int[] coordinatesOf(int rank);

    /**
     * {@return the rank at a place, or {@link Communicator#NO_RANK} outside the grid}
     *
     * @param coordinates one for each dimension; periodic ones wrap around
     */
    int rankAt(int... coordinates);

    /**
     * {@return the rank at a distance from this one, or {@link Communicator#NO_RANK} past an edge}
     *
     * @param dimension along which
     * @param distance negative for lower coordinates
     */
    int shift(int dimension, int distance);

    /**
     * Fills the halo around each rank's block of an array from its neighbours' inner cells. It fills the faces, and leaves
     * alone the corners and whatever lies past an edge of the grid that is not periodic. It is a collective.
     *
     * @param cells this rank's array with its halo, last index fastest
     * @param shape its length in each dimension, halo included; dimensions past the grid's have no halo, and may hold a
     *     cell's components
     * @param width of the halo, the same on all ranks
     */
    void exchangeHalo(Span cells, long[] shape, int width);

    /**
     * Does as {@link #exchangeHalo(Span, long[], int)}, with the corners on request.
     *
     * @param cells this rank's array with its halo, last index fastest
     * @param shape its length in each dimension, halo included
     * @param width of the halo, the same on all ranks
     * @param corners whether to fill the edges and corners too, as a 9-point or 27-point stencil needs; the same on all ranks
     */
    void exchangeHalo(Span cells, long[] shape, int width, boolean corners);

    /**
     * Starts {@link #exchangeHalo(Span, long[], int)}. Meanwhile the program may read all inner cells, and change those that
     * are more than {@code width} from the halo.
     *
     * @param cells this rank's array with its halo, last index fastest
     * @param shape its length in each dimension, halo included
     * @param width of the halo, the same on all ranks
     * @return the request
     */
    Request exchangeHaloAsync(Span cells, long[] shape, int width);

    /**
     * Starts {@link #exchangeHalo(Span, long[], int, boolean)}.
     *
     * @param cells this rank's array with its halo, last index fastest
     * @param shape its length in each dimension, halo included
     * @param width of the halo, the same on all ranks
     * @param corners whether to fill the edges and corners too, as a 9-point or 27-point stencil needs; the same on all ranks
     * @return the request
     */
    Request exchangeHaloAsync(Span cells, long[] shape, int width, boolean corners);

    /**
     * Cuts the grid into smaller ones, such as its rows. It is a collective.
     *
     * @param kept the dimensions of the new grid, in its order
     * @return the one that has this rank, with a communicator of its own that closes with it
     */
    Grid subGrid(int... kept);
}
