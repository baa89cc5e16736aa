package io.rankwire.internal.api.comm;

import io.rankwire.Communicator;
import io.rankwire.Grid;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.internal.api.span.Arguments;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One rank's place in a grid. */
public final class RankGrid extends RankGraph implements Grid {
    private final Shape shape;
    private final int[] own;
    private final boolean ownsCommunicator;

    /** Ranks are numbered with the last dimension fastest. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Shape(int[] sizes, boolean[] periodic) {
        int[] coordinatesOf(int rank) {
            int[] coordinates = new int[sizes.length];
            for (int dimension = sizes.length - 1, rest = rank; dimension >= 0; rest /= sizes[dimension--]) {
                coordinates[dimension] = rest % sizes[dimension];
            }
            return coordinates;
        }

        int rankAt(int[] coordinates, int shifted, int distance) {
            int rank = 0;
            for (int dimension = 0; dimension < sizes.length; dimension++) {
                long at = (long) coordinates[dimension] + (dimension == shifted ? distance : 0);
                if (!periodic[dimension] && (at < 0 || at >= sizes[dimension])) return Communicator.NO_RANK;
                rank = rank * sizes[dimension] + Math.floorMod(at, sizes[dimension]);
            }
            return rank;
        }

        int[] neighboursOf(int rank) {
            int[] coordinates = coordinatesOf(rank);
            return IntStream.range(0, 2 * sizes.length)
                    .map(edge -> rankAt(coordinates, edge / 2, edge % 2 == 0 ? -1 : 1))
                    .toArray();
        }
    }

    private RankGrid(RankCommunicator communicator, Shape shape, boolean ownsCommunicator) {
        int[] neighbours = shape.neighboursOf(communicator.rank());
        super(communicator, "grid", neighbours, neighbours);
        this.shape = shape;
        this.own = shape.coordinatesOf(communicator.rank());
        this.ownsCommunicator = ownsCommunicator;
    }

    public static Grid of(Communicator communicator, int[] sizes, boolean[] periodic) {
        var parent = (RankCommunicator) Arguments.required(communicator, "communicator");
        int dimensions = Arguments.required(sizes, "list of sizes").length;
        if (Arguments.required(periodic, "list of flags").length != dimensions && periodic.length != 0) {
            throw parent.member.arguments.wrong("grid", periodic.length + " flags for " + dimensions + " dimensions");
        }
        var shape = new Shape(Factors.balance(parent.size(), sizes), Arrays.copyOf(periodic, dimensions));
        return new RankGrid(parent, shape, false);
    }

    @Override
    int outgoingTag(int edge) {
        return edge;
    }

    /** What comes from below was sent upwards. */
    @Override
    int incomingTag(int edge) {
        return edge ^ 1;
    }

    @Override
    public int dimensions() {
        return own.length;
    }

    @Override
    public int size(int dimension) {
        return shape.sizes[checked("size", dimension)];
    }

    @Override
    public boolean isPeriodic(int dimension) {
        return shape.periodic[checked("isPeriodic", dimension)];
    }

    @Override
    public int coordinate(int dimension) {
        return own[checked("coordinate", dimension)];
    }

    @Override
    public int[] coordinatesOf(int rank) {
        arguments().rank("coordinatesOf", "rank", rank);
        return shape.coordinatesOf(rank);
    }

    @Override
    public int rankAt(int... coordinates) {
        if (Arguments.required(coordinates, "list of coordinates").length != own.length) {
            throw arguments().wrong("rankAt", coordinates.length + " coordinates for " + own.length + " dimensions");
        }
        return shape.rankAt(coordinates, 0, 0);
    }

    @Override
    public int shift(int dimension, int distance) {
        return shape.rankAt(own, checked("shift", dimension), distance);
    }

    @Override
    public void exchangeHalo(Span cells, long[] extents, int width) {
        exchangeHalo(cells, extents, width, false);
    }

    @Override
    public void exchangeHalo(Span cells, long[] extents, int width, boolean corners) {
        finish(new Halo(this, cells, extents, width, true).start(corners));
    }

    @Override
    public Request exchangeHaloAsync(Span cells, long[] extents, int width) {
        return exchangeHaloAsync(cells, extents, width, false);
    }

    @Override
    public Request exchangeHaloAsync(Span cells, long[] extents, int width, boolean corners) {
        return new Halo(this, cells, extents, width, false).start(corners);
    }

    @Override
    public Grid subGrid(int... kept) {
        int[] sizes = new int[kept.length];
        boolean[] periodic = new boolean[kept.length];
        int[] corner = own.clone();
        int key = 0;
        for (int i = 0; i < kept.length; i++) {
            sizes[i] = shape.sizes[checked("subGrid", kept[i])];
            periodic[i] = shape.periodic[kept[i]];
            corner[kept[i]] = 0;
            key = key * sizes[i] + own[kept[i]];
        }
        if (Arrays.stream(kept).distinct().count() < kept.length)
            throw arguments().wrong("subGrid", "a dimension is named twice");
        var part = (RankCommunicator) communicator().split(rankAt(corner), key);
        return new RankGrid(part, new Shape(sizes, periodic), true);
    }

    @Override
    public void close() {
        super.close();
        if (ownsCommunicator) communicator().close();
    }

    @Override
    public String toString() {
        return "Grid[" + Arrays.toString(own) + " of " + Arrays.toString(shape.sizes) + "]";
    }

    private int checked(String call, int dimension) {
        if (dimension >= 0 && dimension < own.length) return dimension;
        throw arguments().wrong(call, "the dimension is " + dimension + ", and the grid has " + own.length);
    }

    private Arguments arguments() {
        return ((RankCommunicator) communicator()).member.arguments;
    }
}
