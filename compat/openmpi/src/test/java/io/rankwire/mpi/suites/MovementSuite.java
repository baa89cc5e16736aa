package io.rankwire.mpi.suites;

import java.util.Arrays;
import java.util.Collections;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;

final class MovementSuite extends Ranks {
    public void bcast() throws Exception {
        for (Form form : Form.values()) {
            int[] data = ints(rank, rank, rank);
            form.run(
                    () -> world.bcast(data, 2, INT, last),
                    () -> world.iBcast(data, 2, INT, last),
                    () -> world.iBcast(nio(data), 2, INT, last));
            same(data, ints(last, last, rank));
            form.run(
                    () -> world.bcast(data, 0, INT, 0),
                    () -> world.iBcast(data, 0, INT, 0),
                    () -> world.iBcast(nio(data), 0, INT, 0));
            same(data, ints(last, last, rank));
        }
    }

    public void gather() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = ints(rank + 1);
            int[] all = new int[size];
            form.run(
                    () -> world.gather(mine, 1, INT, all, 1, INT, last),
                    () -> world.iGather(mine, 1, INT, all, 1, INT, last),
                    () -> world.iGather(nio(mine), 1, INT, nio(all), 1, INT, last));
            same(all, table(size, i -> rank == last ? i + 1 : 0));
            int[] own = rank == last ? table(size, i -> i == last ? size : 0) : mine;
            form.run(
                    () -> world.gather(own, 1, INT, last),
                    () -> world.iGather(own, 1, INT, last),
                    () -> world.iGather(nio(own), 1, INT, last));
            same(own, rank == last ? table(size, i -> i + 1) : ints(rank + 1));
        }
    }

    public void gatherv() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = table(rank, _ -> rank);
            int[] all = new int[size * size];
            form.run(
                    () -> world.gatherv(mine, rank, INT, all, counts, displs, INT, last),
                    () -> world.iGatherv(mine, rank, INT, all, counts, displs, INT, last),
                    () -> world.iGatherv(nio(mine), rank, INT, nio(all), counts, displs, INT, last));
            same(all, rank == last ? triangle : new int[size * size]);
            int[] own = ownRow();
            if (rank == last)
                form.run(
                        () -> world.gatherv(own, counts, displs, INT, last),
                        () -> world.iGatherv(own, counts, displs, INT, last),
                        () -> world.iGatherv(nio(own), counts, displs, INT, last));
            else
                form.run(
                        () -> world.gatherv(mine, rank, INT, last),
                        () -> world.iGatherv(mine, rank, INT, last),
                        () -> world.iGatherv(nio(mine), rank, INT, last));
            if (rank == last) same(own, triangle);
        }
    }

    public void scatter() throws Exception {
        for (Form form : Form.values()) {
            int[] all = table(size, i -> 10 * rank + i);
            int[] mine = ints(-1);
            form.run(
                    () -> world.scatter(all, 1, INT, mine, 1, INT, 1),
                    () -> world.iScatter(all, 1, INT, mine, 1, INT, 1),
                    () -> world.iScatter(nio(all), 1, INT, nio(mine), 1, INT, 1));
            same(mine, ints(10 + rank));
            form.run(
                    () -> world.scatter(all, 1, INT, 1),
                    () -> world.iScatter(all, 1, INT, 1),
                    () -> world.iScatter(nio(all), 1, INT, 1));
            same(all[0], rank == 1 ? 10 : 10 + rank);
        }
    }

    public void scatterv() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = new int[rank];
            form.run(
                    () -> world.scatterv(triangle, counts, displs, INT, mine, rank, INT, 0),
                    () -> world.iScatterv(triangle, counts, displs, INT, mine, rank, INT, 0),
                    () -> world.iScatterv(nio(triangle), counts, displs, INT, nio(mine), rank, INT, 0));
            same(mine, table(rank, _ -> rank));
            Arrays.fill(mine, -1);
            if (rank == 0)
                form.run(
                        () -> world.scatterv(triangle, counts, displs, INT, 0),
                        () -> world.iScatterv(triangle, counts, displs, INT, 0),
                        () -> world.iScatterv(nio(triangle), counts, displs, INT, 0));
            else
                form.run(
                        () -> world.scatterv(mine, rank, INT, 0),
                        () -> world.iScatterv(mine, rank, INT, 0),
                        () -> world.iScatterv(nio(mine), rank, INT, 0));
            same(mine, table(rank, _ -> rank));
        }
    }

    public void allGather() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = ints(rank + 1);
            int[] all = new int[size];
            form.run(
                    () -> world.allGather(mine, 1, INT, all, 1, INT),
                    () -> world.iAllGather(mine, 1, INT, all, 1, INT),
                    () -> world.iAllGather(nio(mine), 1, INT, nio(all), 1, INT));
            same(all, table(size, i -> i + 1));
            int[] own = table(size, i -> i == rank ? 7 + i : 0);
            form.run(
                    () -> world.allGather(own, 1, INT),
                    () -> world.iAllGather(own, 1, INT),
                    () -> world.iAllGather(nio(own), 1, INT));
            same(own, table(size, i -> 7 + i));
        }
    }

    public void allGatherv() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = table(rank, _ -> rank);
            int[] all = new int[size * size];
            form.run(
                    () -> world.allGatherv(mine, rank, INT, all, counts, displs, INT),
                    () -> world.iAllGatherv(mine, rank, INT, all, counts, displs, INT),
                    () -> world.iAllGatherv(nio(mine), rank, INT, nio(all), counts, displs, INT));
            same(all, triangle);
            int[] own = ownRow();
            form.run(
                    () -> world.allGatherv(own, counts, displs, INT),
                    () -> world.iAllGatherv(own, counts, displs, INT),
                    () -> world.iAllGatherv(nio(own), counts, displs, INT));
            same(own, triangle);
        }
    }

    public void allToAll() throws Exception {
        for (Form form : Form.values()) {
            int[] out = table(size, i -> 10 * rank + i);
            int[] in = new int[size];
            int[] ones = table(size, _ -> 1);
            form.run(
                    () -> world.allToAll(out, 1, INT, in, 1, INT),
                    () -> world.iAllToAll(out, 1, INT, in, 1, INT),
                    () -> world.iAllToAll(nio(out), 1, INT, nio(in), 1, INT));
            same(in, table(size, i -> 10 * i + rank));
            int[] rising = table(size, i -> i);
            int[] falling = table(size, i -> last - i);
            form.run(
                    () -> world.allToAllv(out, ones, rising, INT, in, ones, falling, INT),
                    () -> world.iAllToAllv(out, ones, rising, INT, in, ones, falling, INT),
                    () -> world.iAllToAllv(nio(out), ones, rising, INT, nio(in), ones, falling, INT));
            same(in, table(size, i -> 10 * (last - i) + rank));
        }
    }

    public void allToAllw() throws Exception {
        for (Form form : Form.values()) {
            int[] out = table(size, i -> 10 * rank + i);
            int[] in = new int[size];
            int[] ones = table(size, _ -> 1);
            int[] fours = table(size, _ -> 4);
            int[] rising = table(size, i -> 4 * i);
            int[] falling = table(size, i -> 4 * (last - i));
            Datatype[] whole = Collections.nCopies(size, INT).toArray(Datatype[]::new);
            Datatype[] bytes = Collections.nCopies(size, MPI.BYTE).toArray(Datatype[]::new);
            form.run(
                    () -> world.allToAllw(out, ones, rising, whole, in, fours, falling, bytes),
                    () -> world.iAllToAllw(out, ones, rising, whole, in, fours, falling, bytes),
                    () -> world.iAllToAllw(nio(out), ones, rising, whole, nio(in), fours, falling, bytes));
            same(in, table(size, i -> 10 * (last - i) + rank));
            world.allToAllw(nio(out), ones, rising, whole, nio(in), ones, rising, whole);
            same(in, table(size, i -> 10 * i + rank));
        }
    }

    public void barrierWaitsForAll() throws Exception {
        Request barrier = rank == 0 ? world.iBarrier() : null;
        if (rank == 0) holds(!barrier.test());
        if (rank == 0) world.send(null, 0, INT, 1, 0);
        if (rank == 1) world.recv(null, 0, INT, 0, 0);
        (rank == 0 ? barrier : world.iBarrier()).waitFor();
    }

    public void booleansAndUnusedArguments() throws Exception {
        boolean[] all = new boolean[size];
        world.iAllGather(new boolean[] {rank == 1}, 1, MPI.BOOLEAN, all, 1, MPI.BOOLEAN)
                .waitFor();
        holds(all[1] && !all[0]);
        int[] ranks = rank == 0 ? new int[size] : null;
        world.gather(ints(rank), 1, INT, ranks, rank == 0 ? 1 : -1, rank == 0 ? INT : null, 0);
        if (rank == 0) same(ranks, counts);
        fails(MPI.ERR_ROOT, () -> world.bcast(ranks, 0, INT, size));
    }

    public void neighboursOnAnOpenLine() throws Exception {
        CartComm line = world.createCart(ints(size), new boolean[1], false);
        for (Form form : Form.values()) {
            int below = rank - 1;
            int above = rank == last ? -1 : rank + 1;
            int[] mine = ints(rank);
            int[] in = ints(-1, -1);
            int[] ones = ints(1, 1);
            int[] swapped = ints(1, 0);
            form.run(
                    () -> line.neighborAllGather(mine, 1, INT, in, 1, INT),
                    () -> line.iNeighborAllGather(mine, 1, INT, in, 1, INT),
                    () -> line.iNeighborAllGather(nio(mine), 1, INT, nio(in), 1, INT));
            same(in, ints(below, above));
            Arrays.fill(in, -1);
            form.run(
                    () -> line.neighborAllGatherv(mine, 1, INT, in, ones, swapped, INT),
                    () -> line.iNeighborAllGatherv(mine, 1, INT, in, ones, swapped, INT),
                    () -> line.iNeighborAllGatherv(nio(mine), 1, INT, nio(in), ones, swapped, INT));
            same(in, ints(above, below));
            int[] out = ints(100 + rank, 200 + rank);
            int[] expected = ints(below < 0 ? -1 : 200 + below, above < 0 ? -1 : 100 + above);
            Arrays.fill(in, -1);
            form.run(
                    () -> line.neighborAllToAll(out, 1, INT, in, 1, INT),
                    () -> line.iNeighborAllToAll(out, 1, INT, in, 1, INT),
                    () -> line.iNeighborAllToAll(nio(out), 1, INT, nio(in), 1, INT));
            same(in, expected);
            Arrays.fill(in, -1);
            form.run(
                    () -> line.neighborAllToAllv(out, ones, ints(0, 1), INT, in, ones, swapped, INT),
                    () -> line.iNeighborAllToAllv(out, ones, ints(0, 1), INT, in, ones, swapped, INT),
                    () -> line.iNeighborAllToAllv(nio(out), ones, ints(0, 1), INT, nio(in), ones, swapped, INT));
            same(in, ints(expected[1], expected[0]));
        }
        line.free();
        fails(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(ints(1), 1, INT, ints(1, 1), 1, INT));
    }

    private int[] ownRow() {
        return table(size * size, i -> i / size == rank ? triangle[i] : 0);
    }
}
