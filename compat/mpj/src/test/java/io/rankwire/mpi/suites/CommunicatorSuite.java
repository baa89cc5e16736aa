package io.rankwire.mpi.suites;

import io.rankwire.Rankwire;
import java.util.Arrays;
import java.util.Objects;
import mpi.CartParms;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.GraphParms;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

final class CommunicatorSuite extends Ranks {
    public void environment() throws Exception {
        same(
                ints(world.Rank(), world.Size(), MPI.COMM_SELF.Size(), world.group.Size(), MPI.queryThread()),
                ints(rank, size, 1, size, MPI.THREAD_MULTIPLE));
        if (!comparing) same(MPI.Get_processor_name(), Rankwire.join().hostName());
        double before = MPI.Wtime();
        holds(MPI.Wtime() >= before);
        if (!comparing) holds(MPI.isMainThread() && MPI.Wtick() > 0);
        if (!comparing) same(world.Attr_get(MPI.TAG_UB), Integer.MAX_VALUE);
        fails("MPI_ERR_KEYVAL", () -> world.Attr_get(77));
    }

    public void groups() throws Exception {
        Group all = world.Group();
        Group even = all.Range_incl(new int[][] {{0, last, 2}});
        Group odd = all.Range_excl(new int[][] {{0, last, 2}});
        same(ints(even.Size(), even.Rank()), ints(size / 2, rank % 2 == 0 ? rank / 2 : MPI.UNDEFINED));
        same(Group.Translate_ranks(all, ints(0, 1), odd), ints(MPI.UNDEFINED, 0));
        if (!comparing) same(Group.Translate_ranks(all, ints(1, MPI.PROC_NULL), odd), ints(0, MPI.PROC_NULL));
        same(
                ints(
                        Group.Compare(Group.Union(odd, even), all),
                        Group.Compare(Group.Difference(all, odd), even),
                        Group.Intersection(odd, even).Size(),
                        Group.Compare(all.Incl(ints(0)), all.Excl(ints(0)))),
                ints(MPI.SIMILAR, MPI.IDENT, 0, MPI.UNEQUAL));
        if (!comparing) same(Group.Compare(Group.Intersection(odd, even), MPI.GROUP_EMPTY), MPI.IDENT);
        all.free();
        same(world.Group().Size(), size);
    }

    @Beyond("its Split fails for UNDEFINED")
    public void splitsAndNullCommunicators() throws Exception {
        for (Intracomm part : Arrays.asList(
                world.Split(rank == 0 ? MPI.UNDEFINED : 0, 0),
                world.Create(world.Group().Excl(ints(0))))) {
            same(Objects.equals(part, MPI.COMM_NULL), rank == 0);
            if (part == null) continue;
            same(part.Rank(), rank - 1);
            part.Free();
            fails("freed", part::Barrier);
        }
        same(
                ints(Comm.Compare(world, (Intracomm) world.clone()), Comm.Compare(world, world.Split(0, -rank))),
                ints(MPI.CONGRUENT, MPI.SIMILAR));
        fails("MPI_ERR_COMM", () -> Comm.Compare(world, MPI.COMM_NULL));
    }

    @Beyond("its Create_intercomm fails")
    public void betweenGroups() throws Exception {
        var inter = (Intercomm) world.Create_intercomm(world.Split(rank % 2, 0), 0, 1 - rank % 2, 8)
                .clone();
        holds(inter.Test_inter() && !world.Test_inter());
        same(ints(inter.Remote_size(), inter.Remote_group().Rank()), ints(size / 2, MPI.UNDEFINED));
        Object[] data = {rank};
        same(inter.Sendrecv_replace(data, 0, 1, OBJECT, rank / 2, 1, MPI.ANY_SOURCE, 1).source, rank / 2);
        same(data[0], rank ^ 1);
        same(inter.Merge(rank % 2 == 0).Rank(), rank / 2 + (rank % 2 == 0 ? size / 2 : 0));
    }

    public void grids() throws Exception {
        int[] dims = {0, 0};
        Cartcomm.Dims_create(size, dims);
        var grid = (Cartcomm)
                world.Create_cart(dims, new boolean[] {false, true}, false).clone();
        int row = rank / dims[1];
        CartParms shape = grid.Get();
        same(new Object[] {shape.dims, shape.periods, shape.coords}, new Object[] {
            ints(2, size / 2), new boolean[] {false, true}, ints(row, rank % dims[1])
        });
        same(
                ints(grid.Rank(grid.Coords(last)), grid.Topo_test(), world.Topo_test()),
                ints(last, MPI.CART, MPI.UNDEFINED));
        ShiftParms down = grid.Shift(0, 1);
        same(ints(down.rank_source, down.rank_dest), row == 0 ? ints(-1, rank + dims[1]) : ints(rank - dims[1], -1));
        same(grid.Sub(new boolean[] {true, false}).Rank(), row);
        same(grid.Map(ints(1), new boolean[1]), rank == 0 ? 0 : MPI.UNDEFINED);
        same(world.Create_cart(ints(1), new boolean[1], false) == null, rank > 0);
    }

    public void graphs() throws Exception {
        Graphcomm pair = world.Create_graph(ints(1, 2), ints(1, 0), false);
        same(pair == null, rank > 1);
        if (pair == null) return;
        GraphParms shape = ((Graphcomm) pair.clone()).Get();
        same(new int[][] {shape.index, shape.edges, pair.Neighbours(rank)}, new int[][] {{1, 2}, {1, 0}, {1 - rank}});
        if (!comparing) same(new GraphParms().edges, ints());
        same(ints(pair.Topo_test(), pair.Map(ints(0), ints())), ints(MPI.GRAPH, rank == 0 ? 0 : MPI.UNDEFINED));
    }
}
