package io.rankwire.mpi.suites;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.Op;
import mpi.ShortInt;
import mpi.UserFunction;

final class ReductionSuite extends Ranks {
    private final int total = size * (size + 1) / 2;

    public void reduce() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = ints(rank + 1);
            int[] sum = ints(-1);
            form.run(
                    () -> world.reduce(mine, sum, 1, INT, MPI.SUM, last),
                    () -> world.iReduce(mine, sum, 1, INT, MPI.SUM, last),
                    () -> world.iReduce(nio(mine), nio(sum), 1, INT, MPI.SUM, last));
            same(sum[0], rank == last ? total : -1);
            form.run(
                    () -> world.reduce(mine, 1, INT, MPI.SUM, 0),
                    () -> world.iReduce(mine, 1, INT, MPI.SUM, 0),
                    () -> world.iReduce(nio(mine), 1, INT, MPI.SUM, 0));
            same(mine[0], rank == 0 ? total : rank + 1);
        }
    }

    public void allReduce() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = ints(rank + 1);
            int[] sum = ints(-1);
            form.run(
                    () -> world.allReduce(mine, sum, 1, INT, MPI.SUM),
                    () -> world.iAllReduce(mine, sum, 1, INT, MPI.SUM),
                    () -> world.iAllReduce(nio(mine), nio(sum), 1, INT, MPI.SUM));
            same(sum[0], total);
            form.run(
                    () -> world.allReduce(mine, 0, INT, MPI.MAX),
                    () -> world.iAllReduce(mine, 0, INT, MPI.MAX),
                    () -> world.iAllReduce(nio(mine), 0, INT, MPI.MAX));
            same(mine[0], rank + 1);
            form.run(
                    () -> world.allReduce(mine, 1, INT, MPI.MAX),
                    () -> world.iAllReduce(mine, 1, INT, MPI.MAX),
                    () -> world.iAllReduce(nio(mine), 1, INT, MPI.MAX));
            same(mine[0], size);
        }
    }

    public void reduceScatter() throws Exception {
        for (Form form : Form.values()) {
            int[] all = table(size * size, i -> i);
            int[] mine = new int[rank];
            int[] expected = table(rank, i -> size * (rank * (rank - 1) / 2 + i));
            form.run(
                    () -> world.reduceScatter(all, mine, counts, INT, MPI.SUM),
                    () -> world.iReduceScatter(all, mine, counts, INT, MPI.SUM),
                    () -> world.iReduceScatter(nio(all), nio(mine), counts, INT, MPI.SUM));
            same(mine, expected);
            form.run(
                    () -> world.reduceScatter(all, counts, INT, MPI.SUM),
                    () -> world.iReduceScatter(all, counts, INT, MPI.SUM),
                    () -> world.iReduceScatter(nio(all), counts, INT, MPI.SUM));
            same(Arrays.copyOf(all, rank), expected);
        }
    }

    public void reduceScatterBlock() throws Exception {
        for (Form form : Form.values()) {
            int[] all = table(size, i -> i + 1);
            int[] mine = new int[1];
            form.run(
                    () -> world.reduceScatterBlock(all, mine, 1, INT, MPI.SUM),
                    () -> world.iReduceScatterBlock(all, mine, 1, INT, MPI.SUM),
                    () -> world.iReduceScatterBlock(nio(all), nio(mine), 1, INT, MPI.SUM));
            same(mine[0], size * (rank + 1));
            form.run(
                    () -> world.reduceScatterBlock(all, 1, INT, MPI.SUM),
                    () -> world.iReduceScatterBlock(all, 1, INT, MPI.SUM),
                    () -> world.iReduceScatterBlock(nio(all), 1, INT, MPI.SUM));
            same(all[0], mine[0]);
        }
    }

    public void scans() throws Exception {
        for (Form form : Form.values()) {
            int[] mine = ints(rank + 1);
            int[] sum = ints(-1);
            int before = rank * (rank + 1) / 2;
            form.run(
                    () -> world.exScan(mine, sum, 1, INT, MPI.SUM),
                    () -> world.iExScan(mine, sum, 1, INT, MPI.SUM),
                    () -> world.iExScan(nio(mine), nio(sum), 1, INT, MPI.SUM));
            same(sum[0], rank == 0 ? -1 : before);
            form.run(
                    () -> world.scan(mine, sum, 1, INT, MPI.SUM),
                    () -> world.iScan(mine, sum, 1, INT, MPI.SUM),
                    () -> world.iScan(nio(mine), nio(sum), 1, INT, MPI.SUM));
            same(sum[0], before + rank + 1);
            form.run(
                    () -> world.exScan(mine, 1, INT, MPI.SUM),
                    () -> world.iExScan(mine, 1, INT, MPI.SUM),
                    () -> world.iExScan(nio(mine), 1, INT, MPI.SUM));
            same(mine[0], rank == 0 ? 1 : before);
            mine[0] = 2;
            form.run(
                    () -> world.scan(mine, 1, INT, MPI.PROD),
                    () -> world.iScan(mine, 1, INT, MPI.PROD),
                    () -> world.iScan(nio(mine), 1, INT, MPI.PROD));
            same(mine[0], 2 << rank);
        }
    }

    public void localAndGlobalOperationsAgree() throws Exception {
        Op[] ops = {MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR};
        int[] expected = {6, 3, 9, 18, 1, 1, 0, 2, 7, 5};
        for (int i = 0; i < ops.length; i++) {
            int[] local = {3};
            Comm.reduceLocal(ints(6), local, 1, INT, ops[i]);
            same(local[0], expected[i]);
            for (Datatype type : List.of(MPI.BYTE, MPI.CHAR, MPI.SHORT, INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE)) {
                if (i >= 4 && (type == MPI.FLOAT || type == MPI.DOUBLE)) continue;
                long[] folded = sample(last);
                for (int other = last - 1; other >= 0; other--)
                    Comm.reduceLocal(sample(other), folded, 1, type, ops[i]);
                long[] reduced = sample(last);
                world.allReduce(sample(rank), reduced, 1, type, ops[i]);
                same(reduced, folded);
            }
        }
        boolean[] flags = {rank == 0, true};
        world.allReduce(flags, 2, MPI.BOOLEAN, MPI.LAND);
        same(flags, new boolean[] {false, true});
        fails(MPI.ERR_OP, () -> world.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
        fails(MPI.ERR_OP, () -> world.allReduce(ints(1), 1, INT, MPI.REPLACE));
        fails(MPI.ERR_OP, MPI.SUM::free);
    }

    public void pairs() throws Exception {
        ByteBuffer buffer = MPI.newByteBuffer(32);
        DoubleInt.Data doubles = MPI.doubleInt.getData(buffer, 1);
        doubles.putValue(rank == 0 ? 1 : 2.5);
        doubles.putIndex(rank);
        world.allReduce(buffer, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
        same(List.of(doubles.getValue(), doubles.getIndex()), List.of(2.5, 1));
        FloatInt.Data floats = MPI.floatInt.getData(buffer);
        floats.putValue((float) -rank);
        floats.putIndex(rank);
        world.allReduce(buffer, 1, MPI.FLOAT_INT, MPI.MINLOC);
        same(List.of(floats.getValue(), floats.getIndex()), List.of((float) -last, last));
        LongInt.Data longs = MPI.longInt.getData(buffer);
        longs.putValue(Long.MAX_VALUE - last + rank);
        longs.putIndex(rank);
        world.allReduce(buffer, 1, MPI.LONG_INT, MPI.MAXLOC);
        same(List.of(longs.getValue(), longs.getIndex()), List.of(Long.MAX_VALUE, last));
        ShortInt.Data shorts = MPI.shortInt.getData(buffer);
        shorts.putValue((short) -rank);
        shorts.putIndex(rank);
        world.allReduce(buffer, 1, MPI.SHORT_INT, MPI.MINLOC);
        same(List.of(shorts.getValue(), shorts.getIndex()), List.of((short) -last, last));
        Int2.Data both = MPI.int2.getData(buffer);
        both.putValue(5);
        both.putIndex(size - rank);
        world.allReduce(buffer, 1, MPI.INT2, MPI.MAXLOC);
        same(ints(both.getValue(), both.getIndex()), ints(5, 1));
        same(
                ints(
                        MPI.DOUBLE_INT.getSize(),
                        MPI.DOUBLE_INT.getExtent(),
                        MPI.doubleInt.getExtent(),
                        MPI.shortInt.getExtent(),
                        MPI.INT2.getExtent()),
                ints(12, 16, 16, 8, 8));
    }

    public void complexNumbers() throws Exception {
        double[] doubles = {1, 0, 0, 0};
        DoubleComplex z = DoubleComplex.get(doubles, 1);
        z.putReal(1);
        z.putImag(1);
        world.allReduce(doubles, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
        same(new double[] {z.getReal(), z.getImag()}, size == 2 ? new double[] {0, 2} : new double[] {-4, 0});
        ByteBuffer bytes = MPI.newByteBuffer(32);
        bytes.asDoubleBuffer().put(doubles);
        same(
                List.of(
                        DoubleComplex.get(doubles).getReal(),
                        DoubleComplex.get(bytes).getReal(),
                        DoubleComplex.get(bytes.asDoubleBuffer()).getReal()),
                List.of(1.0, 1.0, 1.0));
        same(
                List.of(
                        DoubleComplex.get(bytes, 1).getImag(),
                        DoubleComplex.get(bytes.asDoubleBuffer(), 1).getImag(),
                        z.getBuffer().get(1)),
                Collections.nCopies(3, z.getImag()));
        float[] floats = {1, 0, 0, 0};
        FloatComplex w = FloatComplex.get(floats, 1);
        w.putReal(2);
        w.putImag(3);
        world.allReduce(floats, 2, MPI.FLOAT_COMPLEX, MPI.SUM);
        same(List.of(w.getReal(), w.getImag()), List.of(2f * size, 3f * size));
        bytes.asFloatBuffer().put(floats);
        same(
                List.of(
                        FloatComplex.get(floats).getReal(),
                        FloatComplex.get(bytes).getReal(),
                        FloatComplex.get(bytes.asFloatBuffer()).getReal()),
                Collections.nCopies(3, (float) size));
        same(
                List.of(
                        FloatComplex.get(bytes, 1).getImag(),
                        FloatComplex.get(bytes.asFloatBuffer(), 1).getImag(),
                        w.getBuffer().get(1)),
                Collections.nCopies(3, 3f * size));
    }

    public void userOperationsKeepRankOrderAndTheLayout() throws Exception {
        Datatype spaced = committed(Datatype.createVector(2, 1, 2, INT));
        UserFunction digits = new UserFunction() {
            @Override
            public void call(Object inVec, Object inOutVec, int count, Datatype type) {
                int[] left = (int[]) inVec;
                int[] right = (int[]) inOutVec;
                for (int i = 0; i < 3 * count; i += 3) {
                    right[i] += left[i] * right[i + 2];
                    right[i + 2] *= left[i + 2];
                }
            }
        };
        Op append = new Op(digits, false);
        int[] number = {rank + 1, -1, 10, size - rank, -1, 10};
        world.allReduce(number, 2, spaced, append);
        same(number, size == 2 ? ints(12, -1, 100, 21, -1, 100) : ints(1234, -1, 10_000, 4321, -1, 10_000));
        holds(!append.isCommutative() && !append.isNull() && MPI.SUM.isCommutative());
        append.free();
        holds(append.isNull());
        fails(MPI.ERR_OP, () -> world.allReduce(number, 1, spaced, append));
        int[] right = {2, 0, 10};
        digits.call(MPI.newByteBuffer(12).putInt(1).putInt(0).putInt(10), MPI.newByteBuffer(12), 0, spaced);
        digits.call(ints(1, 0, 10), right, 1, spaced);
        same(right, ints(12, 0, 100));
    }

    public void userOperationsOnBuffers() throws Exception {
        Op sum = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        for (int i = 0; i < 8 * count; i += 8) inOut.putDouble(i, in.getDouble(i) + inOut.getDouble(i));
                    }
                },
                true);
        double[] values = new double[50_000];
        Arrays.setAll(values, i -> i);
        world.iAllReduce(values, values.length, MPI.DOUBLE, sum).waitFor();
        same(
                values,
                IntStream.range(0, values.length)
                        .mapToDouble(i -> i * (double) size)
                        .toArray());
    }

    /** Small numbers in every type that starts at its lowest byte, whose sums and products are exact. */
    private static long[] sample(int rank) {
        return new long[] {rank + 2};
    }
}
