package io.rankwire.mpi.suites;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** Each collective runs on numbers and on objects, in arrays whose first element is not to be touched. */
final class CollectiveSuite extends Ranks {
    private static final List<Datatype> TYPES = List.of(INT, OBJECT);

    /** MPJ Express's collectives ignore most offsets. */
    private final int at = comparing ? 0 : 1;

    private final int[] ones = table(size, _ -> 1);
    private final int[] falling = table(size, i -> last - i);

    /** Writes its operands one after the other in decimal, which does not commute. */
    private final User_function append = new User_function() {
        @Override
        public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
            for (int i = 0; i < count; i++)
                Array.set(
                        inOut,
                        inOutOffset + i,
                        Integer.valueOf("" + Array.get(in, inOffset + i) + Array.get(inOut, inOutOffset + i)));
        }
    };

    public void rooted() throws Exception {
        for (Datatype type : TYPES) {
            Object one = array(type, rank);
            Object all = array(type, new int[size]);
            world.Gather(one, at, 1, type, rank == last || comparing ? all : null, at, 1, type, last);
            if (rank == last) same(all, array(type, table(size, i -> i)));
            world.Scatterv(all, at, ones, falling, type, one, at, 1, type, last);
            same(one, array(type, last - rank));
            world.Gatherv(one, at, 1, type, all, at, ones, falling, type, 0);
            if (rank == 0) same(all, array(type, table(size, i -> i)));
            world.Scatter(all, at, 1, type, all, at, 1, type, 0);
            same(Array.get(all, at), rank);
            world.Bcast(one, at, 0, type, 0);
            world.Bcast(one, at, 1, type, 1);
            same(one, array(type, last - 1));
            fails("MPI_ERR_ROOT", () -> world.Bcast(one, at, 1, type, size));
        }
    }

    public void exchanges() throws Exception {
        for (Datatype type : TYPES) {
            Object all = array(type, new int[size]);
            world.Allgather(array(type, rank), at, 1, type, all, at, 1, type);
            same(all, array(type, table(size, i -> i)));
            world.Allgatherv(array(type, rank), at, 1, type, all, at, ones, falling, type);
            same(all, array(type, falling));
            Object out = array(type, table(size, i -> 10 * rank + i));
            world.Alltoallv(out, at, ones, falling, type, all, at, ones, falling, type);
            same(all, array(type, table(size, i -> 10 * (last - i) + last - rank)));
            world.Alltoall(out, at, 1, type, out, at, 1, type);
            same(out, array(type, table(size, i -> 10 * i + rank)));
        }
    }

    public void aUserOperationThatCommutes() throws Exception {
        int[] ones = new int[1];
        world.Allreduce(ints(1), 0, ones, 0, 1, INT, new Op(append, true));
        same(ones[0], Integer.parseInt("1".repeat(size)));
    }

    @Beyond("it takes every operation to commute")
    public void userOperations() throws Exception {
        Op op = new Op(append, false);
        int whole = Integer.parseInt("1234".substring(0, size));
        for (Datatype type : TYPES) {
            Object mine = array(type, table(size, _ -> rank + 1));
            Object result = array(type, 0);
            world.Reduce(mine, at, result, at, 1, type, op, 1);
            same(result, array(type, rank == 1 ? whole : 0));
            world.Scan(mine, at, result, at, 1, type, op);
            same(result, array(type, Integer.parseInt("1234".substring(0, rank + 1))));
            world.Reduce_scatter(mine, at, result, at, ones, type, op);
            same(result, array(type, whole));
            world.Allreduce(mine, at, mine, at, size, type, op);
            same(mine, array(type, table(size, _ -> whole)));
        }
        op.free();
        same(ints(new Op(append, false, 77).opCode, MPI.SUM.opCode), ints(77, 3));
    }

    public void predefinedOperations() throws Exception {
        double[] pair = {rank == 1 ? 9 : 0, rank};
        world.Allreduce(pair, 0, pair, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
        same(pair, new double[] {9, 1});
        short[] shorts = {(short) -rank, (short) rank};
        world.Allreduce(shorts, 0, shorts, 0, 1, MPI.SHORT2, MPI.MINLOC);
        same(shorts, new short[] {(short) -last, (short) last});
        long[] sum = new long[1];
        world.Allreduce(new long[] {2}, 0, sum, 0, 1, MPI.LONG, MPI.SUM);
        same(sum[0], 2L * size);
        boolean[] any = {false, false};
        world.Allreduce(new boolean[] {rank == 1}, 0, any, at, 1, MPI.BOOLEAN, MPI.LOR);
        same(any, new boolean[] {at == 0, at == 1});
        fails("MPI_ERR_OP", () -> world.Allreduce(new Object[1], 0, new Object[1], 0, 1, OBJECT, MPI.SUM));
    }

    private Object array(Datatype type, int... values) {
        IntStream all = IntStream.concat(IntStream.of(-7).limit(at), Arrays.stream(values));
        return type == INT ? all.toArray() : all.boxed().toArray(Integer[]::new);
    }
}
