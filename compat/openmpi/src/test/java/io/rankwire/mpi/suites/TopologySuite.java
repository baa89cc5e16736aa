package io.rankwire.mpi.suites;

import java.util.Arrays;
import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

final class TopologySuite extends Ranks {
    public void grids() throws Exception {
        int[] dims = {2, 0};
        CartComm.createDims(size, dims);
        same(dims, ints(2, size / 2));
        fails(MPI.ERR_DIMS, () -> CartComm.createDims(7, ints(2, 0)));
        CartComm grid = world.createCart(dims, new boolean[] {true, false}, true);
        int row = rank / dims[1];
        int column = rank % dims[1];
        CartParms shape = grid.getTopo();
        same(
                List.of(
                        shape.getDimCount(),
                        shape.getDim(1),
                        shape.getPeriod(0),
                        shape.getPeriod(1),
                        shape.getCoord(0)),
                List.of(2, dims[1], true, false, row));
        same(grid.getCoords(rank), ints(row, column));
        same(
                ints(grid.getRank(ints(row - 2, column)), grid.getTopology(), world.getTopology()),
                ints(rank, MPI.CART, MPI.UNDEFINED));
        fails(MPI.ERR_ARG, () -> grid.getRank(ints(0, size)));
        ShiftParms along = grid.shift(1, 1);
        same(
                ints(along.getRankSource(), along.getRankDest()),
                ints(column == 0 ? MPI.PROC_NULL : rank - 1, column == dims[1] - 1 ? MPI.PROC_NULL : rank + 1));
        CartComm ring = grid.sub(new boolean[] {true, false});
        int[] in = new int[2];
        ring.neighborAllToAll(ints(10, 20), 1, INT, in, 1, INT);
        same(ints(ring.getRank(), ring.shift(0, 1).getRankDest(), in[0], in[1]), ints(row, 1 - row, 20, 10));
        CartComm point = grid.sub(new boolean[2]);
        same(ints(point.getSize(), point.getTopo().getDimCount(), point.dup().getSize()), ints(1, 0, 1));
        grid.free();
        ring.barrier();
        ring.free();
    }

    public void ranksLeftOverAreNull() throws Exception {
        CartComm one = world.createCart(ints(1), new boolean[1], false);
        same(List.of(one.isNull(), world.createGraph(ints(0), ints(), false).isNull()), List.of(rank > 0, rank > 0));
        same(
                world.createCart(ints(size), new boolean[1], false).map(ints(1), new boolean[1]),
                rank == 0 ? 0 : MPI.UNDEFINED);
        fails(MPI.ERR_ARG, () -> world.createCart(ints(size + 1), new boolean[1], false));
    }

    public void aStar() throws Exception {
        int[] edges = table(2 * last, i -> i < last ? last - i : 0);
        GraphComm star = world.createGraph(table(size, i -> last + i), edges, false);
        GraphParms shape = star.getDims();
        same(
                ints(
                        star.getTopology(),
                        shape.getIndexCount(),
                        shape.getIndex(1),
                        shape.getEdgeCount(),
                        shape.getEdge(0)),
                ints(MPI.GRAPH, size, size, 2 * last, last));
        same(star.getNeighbors(0), Arrays.copyOf(edges, last));
        int[] in = new int[rank == 0 ? last : 1];
        star.dup().neighborAllGather(ints(rank), 1, INT, in, 1, INT);
        same(in, star.getNeighbors(rank));
        same(star.map(ints(0), ints()), rank == 0 ? 0 : MPI.UNDEFINED);
        fails(MPI.ERR_TOPOLOGY, star::getDistGraphNeighbors);
    }

    public void distributedRings() throws Exception {
        int[] sources = rank == 0 ? counts : ints();
        int[] degrees = table(sources.length, _ -> 1);
        int[] destinations = table(sources.length, i -> (i + 1) % size);
        isRing(
                world.createDistGraph(
                        sources, degrees, destinations, table(sources.length, i -> 10 + i), MPI.INFO_NULL, false),
                true);
        isRing(world.createDistGraph(sources, degrees, destinations, MPI.INFO_NULL, false), false);
        isRing(
                world.createDistGraphAdjacent(
                        ints(previous), ints(10 + previous), ints(next), ints(10 + rank), MPI.INFO_NULL, false),
                true);
        isRing(world.createDistGraphAdjacent(ints(previous), ints(next), MPI.INFO_NULL, false), false);
    }

    private void isRing(GraphComm ring, boolean weighted) throws MPIException {
        DistGraphNeighbors edges = ring.getDistGraphNeighbors();
        same(
                ints(
                        ring.getTopology(),
                        edges.getInDegree(),
                        edges.getOutDegree(),
                        edges.getSource(0),
                        edges.getDestination(0)),
                ints(MPI.DIST_GRAPH, 1, 1, previous, next));
        same(edges.isWeighted(), weighted);
        if (weighted)
            same(ints(edges.getSourceWeight(0), edges.getDestinationWeight(0)), ints(10 + previous, 10 + rank));
        int[] in = {-1};
        ring.neighborAllToAll(ints(rank), 1, INT, in, 1, INT);
        same(in[0], previous);
        ring.free();
    }
}
