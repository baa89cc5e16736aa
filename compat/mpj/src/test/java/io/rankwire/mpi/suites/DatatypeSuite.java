package io.rankwire.mpi.suites;

import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.Status;

final class DatatypeSuite extends Ranks {
    @Beyond("it reorders the elements of nested types")
    public void constructors() throws Exception {
        Datatype two = Datatype.Contiguous(2, INT);
        picks(two, 2, 1, 2, 3, 4);
        picks(Datatype.Vector(2, 1, 2, two), 1, 1, 2, 5, 6);
        picks(Datatype.Hvector(2, 1, 3, two), 1, 1, 2, 4, 5);
        picks(Datatype.Indexed(ints(1, 1), ints(2, 0), two), 1, 5, 6, 1, 2);
        picks(Datatype.Hindexed(ints(1, 1), ints(2, -1), two), 1, 3, 4, 0, 1);
        Datatype bounded = Datatype.Struct(ints(1, 1, 1), ints(-1, 0, 4), new Datatype[] {MPI.LB, two, MPI.UB});
        picks(bounded, 2, 1, 2, 6, 7);
        same(
                ints(
                        bounded.Lb(),
                        bounded.Ub(),
                        bounded.Extent(),
                        bounded.Size(),
                        bounded.getByteSize(),
                        bounded.getType(),
                        MPI.DOUBLE2.baseType),
                ints(-1, 4, 5, 2, 8, 5, 8));
        fails("one type", () -> Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {INT, MPI.FLOAT}));
    }

    @Beyond("it counts a part of an item as none")
    public void halfAnItem() throws Exception {
        Datatype two = Datatype.Contiguous(2, INT);
        Status status =
                world.Sendrecv(ints(1, 2, 3), 0, 3, INT, next, 0, new int[4], 0, 2, committed(two), previous, 0);
        same(ints(status.Get_count(two), status.Get_elements(two)), ints(MPI.UNDEFINED, 3));
    }

    public void constructorsOnElements() throws Exception {
        picks(Datatype.Contiguous(2, INT), 2, 1, 2, 3, 4);
        picks(Datatype.Vector(2, 1, 3, INT), 1, 1, 4);
        picks(Datatype.Indexed(ints(2, 1), ints(3, -1), INT), 1, 4, 5, 0);
        for (Datatype type :
                List.of(Datatype.Vector(3, 2, -4, INT), Datatype.Indexed(ints(0, 5, 1), ints(-9, -3, -8), INT)))
            same(ints(type.Size(), type.Lb(), type.Ub(), type.Extent(), type.getByteSize()), ints(6, -8, 2, 10, 24));
    }

    public void objectsThatLieApart() throws Exception {
        Object[] in = new Object[2];
        world.Sendrecv(
                new Object[] {"a", "b", "c", "d"},
                1,
                1,
                committed(Datatype.Vector(2, 1, 2, OBJECT)),
                next,
                0,
                in,
                0,
                2,
                OBJECT,
                previous,
                0);
        same(in, new Object[] {"b", "d"});
    }

    @Beyond("its Sendrecv_replace frees the buffer, and its positions count headers")
    public void packing() throws Exception {
        var packed = new mpjbuf.Buffer(world.Pack_size(1, INT) + world.Pack_size(1, MPI.CHAR));
        int end =
                world.Pack(new char[] {'x', 'y'}, 1, 1, MPI.CHAR, packed, world.Pack(ints(rank), 0, 1, INT, packed, 0));
        world.Sendrecv_replace(packed, 0, end, MPI.PACKED, next, 0, previous, 0);
        int[] number = new int[2];
        char[] letter = new char[1];
        same(world.Unpack(packed, world.Unpack(packed, 0, number, 1, 1, INT), letter, 0, 1, MPI.CHAR), 6);
        same(ints(number[1], letter[0]), ints(previous, 'y'));
        same(world.Pack_size(99, OBJECT), 8);
    }

    private void picks(Datatype type, int count, int... indexes) {
        int[] picked = new int[indexes.length];
        world.Sendrecv(
                table(12, i -> i), 1, count, committed(type), next, 0, picked, 0, picked.length, INT, previous, 0);
        same(picked, indexes);
    }
}
