package io.rankwire.mpi.internal;

import io.rankwire.Communicator;
import io.rankwire.Grid;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A grid of ranks. */
public record Cartesian(Dialect dialect, Grid graph) implements Topology {
    /** Null on the ranks that are left over. */
    public static @Nullable Channel create(Channel parent, int[] sizes, boolean[] periodic) {
        ErrorClass.DIMS.require(
                periodic.length >= sizes.length, "each dimension needs a flag that says whether it is periodic");
        int rank = map(parent, sizes);
        Channel inside = parent.split(Math.min(rank, 0), 0);
        return inside == null
                ? null
                : inside.with(new Cartesian(
                        parent.session.dialect, Grid.of(inside.local, sizes, Arrays.copyOf(periodic, sizes.length))));
    }

    public static int map(Channel parent, int[] sizes) {
        ErrorClass.DIMS.require(Arrays.stream(sizes).allMatch(size -> size > 0), "the size of a dimension is from 1");
        return Topology.map(parent, Arrays.stream(sizes).asLongStream().reduce(1, Math::multiplyExact));
    }

    /** Fills in the zeros. */
    public static void balance(int ranks, int[] sizes) {
        try {
            System.arraycopy(Grid.balance(ranks, sizes), 0, sizes, 0, sizes.length);
        } catch (IllegalArgumentException e) {
            throw ErrorClass.DIMS.fault(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Topology on(Communicator communicator) {
        return new Cartesian(dialect, Grid.of(communicator, sizes(), periods()));
    }

    public int[] sizes() {
        return IntStream.range(0, graph.dimensions()).map(graph::size).toArray();
    }

    public boolean[] periods() {
        boolean[] periods = new boolean[graph.dimensions()];
        for (int i = 0; i < periods.length; i++) periods[i] = graph.isPeriodic(i);
        return periods;
    }

    public int[] coordinates(int rank) {
        return graph.coordinatesOf(Groups.checked(graph.communicator().group(), rank)[0]);
    }

    public int rankAt(int[] coordinates) {
        // The originals read only as many as there are dimensions.
        int rank = graph.rankAt(Arrays.copyOf(coordinates, Math.min(coordinates.length, graph.dimensions())));
        if (rank < 0)
            throw ErrorClass.ARG.fault(
                    Arrays.toString(coordinates) + " lies outside a grid of " + Arrays.toString(sizes()));
        return rank;
    }

    public int shift(int dimension, int distance) {
        if (dimension < 0 || dimension >= graph.dimensions())
            throw ErrorClass.DIMS.fault("the grid has no dimension " + dimension);
        return dialect.rankOf(graph.shift(dimension, distance));
    }

    public Channel sub(Channel parent, boolean[] kept) {
        ErrorClass.DIMS.require(
                kept.length >= graph.dimensions(), "each dimension needs a flag that says whether it is kept");
        return parent.with(new Cartesian(
                dialect,
                graph.subGrid(IntStream.range(0, graph.dimensions())
                        .filter(i -> kept[i])
                        .toArray())));
    }
}
