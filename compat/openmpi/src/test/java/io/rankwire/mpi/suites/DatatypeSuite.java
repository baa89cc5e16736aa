package io.rankwire.mpi.suites;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import mpi.Count;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.Int2;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import mpi.Struct;

final class DatatypeSuite extends Ranks {
    /** A struct with every kind of field. */
    static final class Particle extends Struct {
        final int[] single = {addByte(), addChar(), addShort(), addInt(), addLong(), addFloat(), addDouble()};
        final int[] arrays = {
            setOffset(40).addByte(2), addChar(2), addShort(2), addInt(2), addLong(2), addFloat(2), addDouble(2)
        };
        final int[] nested;

        Particle() throws MPIException {
            nested = ints(
                    addStruct(MPI.int2),
                    addStruct(MPI.doubleInt, 2),
                    addData(MPI.FLOAT_COMPLEX),
                    addData(MPI.DOUBLE_COMPLEX, 2));
        }

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void fill(int v) throws MPIException {
                putByte(single[0], (byte) v);
                putChar(single[1], (char) v);
                putShort(single[2], (short) v);
                putInt(single[3], v);
                putLong(single[4], v);
                putFloat(single[5], v);
                putDouble(single[6], v);
                putByte(arrays[0], 1, (byte) v);
                putChar(arrays[1], 1, (char) v);
                putShort(arrays[2], 1, (short) v);
                putInt(arrays[3], 1, v);
                putLong(arrays[4], 1, v);
                putFloat(arrays[5], 1, v);
                putDouble(arrays[6], 1, v);
                this.<Int2, Int2.Data>getData(MPI.int2, nested[0]).putIndex(v);
                this.<DoubleInt, DoubleInt.Data>getData(MPI.doubleInt, nested[1], 1)
                        .putIndex(v);
                getBuffer(MPI.FLOAT_COMPLEX, nested[2]).putFloat(v);
                getBuffer(MPI.DOUBLE_COMPLEX, nested[3], 1).putDouble(v);
            }

            double[] values() {
                return new double[] {
                    getByte(single[0]),
                    getChar(single[1]),
                    getShort(single[2]),
                    getInt(single[3]),
                    (double) getLong(single[4]),
                    getFloat(single[5]),
                    getDouble(single[6]),
                    getByte(arrays[0], 1),
                    getChar(arrays[1], 1),
                    getShort(arrays[2], 1),
                    getInt(arrays[3], 1),
                    (double) getLong(arrays[4], 1),
                    getFloat(arrays[5], 1),
                    getDouble(arrays[6], 1),
                    getInt(nested[0] + 4),
                    getInt(nested[1] + 24),
                    getFloat(nested[2]),
                    getBuffer().getDouble(nested[3] + 16)
                };
            }
        }
    }

    public void structs() throws Exception {
        var particle = new Particle();
        same(particle.single, ints(0, 1, 3, 5, 9, 17, 21));
        same(particle.getExtent(), 184);
        ByteBuffer out = MPI.newByteBuffer(2 * particle.getExtent());
        particle.<Particle.Fields>getData(out).fill(rank + 1);
        particle.<Particle.Fields>getData(out, 1).fill(rank + 11);
        byte[] in = new byte[out.capacity()];
        in[30] = 99;
        world.sendRecv(out, 2, particle.getType(), next, 0, in, 2, particle.getType(), previous, 0);
        same(
                particle.<Particle.Fields>getData(in).values(),
                DoubleStream.generate(() -> previous + 1).limit(18).toArray());
        same(
                particle.<Particle.Fields>getData(in, 1).values(),
                DoubleStream.generate(() -> previous + 11).limit(18).toArray());
        same(in[30], (byte) 99);
        thrown(IllegalStateException.class, particle::addInt);
    }

    public void constructors() throws Exception {
        Datatype vector = Datatype.createVector(2, 2, 3, INT);
        picks(Datatype.createContiguous(3, INT), 2, 0, 1, 2, 3, 4, 5);
        picks(vector, 2, 0, 1, 3, 4, 5, 6, 8, 9);
        picks(Datatype.createHVector(3, 1, 16, INT), 1, 0, 4, 8);
        picks(Datatype.createIndexed(ints(1, 0, 2), ints(5, 9, 1), INT), 2, 5, 1, 2, 10, 6, 7);
        picks(Datatype.createHIndexed(ints(1, 1), ints(24, 0), vector), 1, 6, 7, 9, 10, 0, 1, 3, 4);
        picks(Datatype.createStruct(ints(1, 1), ints(0, 8), new Datatype[] {INT, MPI.INT2}), 2, 0, 2, 3, 4, 6, 7);
        picks(Datatype.createResized(INT, 0, 12), 3, 0, 3, 6);
        picks(Datatype.createContiguous(0, INT), 3);
    }

    public void measures() throws Exception {
        Datatype type = Datatype.createResized(Datatype.createIndexed(ints(2, 1), ints(1, 5), INT), -4, 40);
        same(
                ints(type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent(), type.getSize()),
                ints(-1, 10, 1, 5, 3));
        Datatype padded = Datatype.createStruct(ints(1, 1), ints(0, 8), new Datatype[] {MPI.DOUBLE, MPI.BYTE});
        same(
                ints(
                        padded.getSize(),
                        padded.getExtent(),
                        Datatype.createVector(2, 1, -2, INT).getLb()),
                ints(9, 16, -2));
        fails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, INT));
        says(fails(MPI.ERR_TYPE, () -> Datatype.createVector(Integer.MAX_VALUE, 1, 2, INT)), "at most");
    }

    public void columnsInACollective() throws Exception {
        Datatype column = committed(Datatype.createResized(Datatype.createVector(2, 1, size, INT), 0, 4));
        int[] matrix = new int[2 * size];
        world.allGather(ints(rank, size + rank), 2, INT, matrix, 1, column);
        same(matrix, table(2 * size, i -> i));
    }

    public void life() throws Exception {
        Datatype type = Datatype.createContiguous(2, INT);
        says(fails(MPI.ERR_TYPE, () -> world.send(ints(1, 2), 1, type, next, 0)), "not committed");
        int key = Datatype.createKeyval();
        type.setAttr(key, 5);
        type.setName("two");
        Datatype copy = committed(type).dup().clone();
        type.deleteAttr(key);
        same(
                Arrays.asList(type.getAttr(key), copy.getAttr(key), type.getName(), INT.getName()),
                Arrays.asList(null, 5, "two", "MPI_INT32_T"));
        Datatype.freeKeyval(key);
        same(copy.getAttr(key), 5);
        type.free();
        holds(type.isNull() && MPI.DATATYPE_NULL.isNull() && !copy.isNull());
        same(world.packSize(3, copy), 24);
        fails(MPI.ERR_TYPE, type::getSize);
        fails(MPI.ERR_TYPE, INT::free);
    }

    public void partialItems() throws Exception {
        Datatype two = committed(Datatype.createContiguous(2, INT));
        Status status = world.sendRecv(ints(1, 2, 3), 3, INT, next, 0, new int[4], 2, two, previous, 0);
        same(
                ints(status.getCount(two), status.getElements(two), status.getElements(MPI.DOUBLE)),
                ints(MPI.UNDEFINED, 3, MPI.UNDEFINED));
        status.setElements(two, 4);
        same(status.getCount(two), 2);
        var count = new Count(1);
        count.setCount(1L << 40);
        status.setElementsX(INT, count);
        Count back = status.getElementsX(INT);
        holds(back.getCount() == 1L << 40
                && back.equals(count)
                && back.hashCode() == count.hashCode()
                && back.compareTo(new Count(1)) > 0);
        same(status.getCount(INT), MPI.UNDEFINED);
    }

    public void packing() throws Exception {
        byte[] packed = new byte[world.packSize(1, MPI.DOUBLE) + world.packSize(2, MPI.BOOLEAN)];
        same(
                world.pack(
                        new boolean[] {false, true},
                        2,
                        MPI.BOOLEAN,
                        packed,
                        world.pack(new double[] {rank}, 1, MPI.DOUBLE, packed, 0)),
                10);
        world.sendRecvReplace(packed, 10, MPI.PACKED, next, 0, previous, 0);
        double[] number = new double[1];
        boolean[] flags = new boolean[2];
        same(world.unpack(packed, world.unpack(packed, 0, number, 1, MPI.DOUBLE), flags, 2, MPI.BOOLEAN), 10);
        holds(number[0] == previous && !flags[0] && flags[1]);
        fails(MPI.ERR_TRUNCATE, () -> world.pack(number, 1, MPI.DOUBLE, packed, 3));
    }

    /** Checks which elements some items take, in a send and in a receive. */
    private void picks(Datatype type, int count, int... indexes) throws MPIException {
        int[] picked = new int[indexes.length];
        world.sendRecv(table(12, i -> i), count, committed(type), next, 0, picked, picked.length, INT, previous, 0);
        same(picked, indexes);
        int[] placed = table(12, _ -> -1);
        world.sendRecv(picked, picked.length, INT, next, 0, placed, count, type, previous, 0);
        same(placed, table(12, i -> Arrays.stream(indexes).anyMatch(index -> index == i) ? i : -1));
    }
}
