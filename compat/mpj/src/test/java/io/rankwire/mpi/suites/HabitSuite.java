package io.rankwire.mpi.suites;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import mpi.Datatype;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Status;
import mpjbuf.Buffer;
import mpjbuf.BufferFactory;
import mpjbuf.RawBuffer;

/** What MPJ Express does where MPI or mpiJava say otherwise, or nothing. */
final class HabitSuite extends Ranks {
    public void nothingActive() throws Exception {
        Request[] spent = {MPI.REQUEST_NULL, MPI.REQUEST_NULL};
        same(Request.Testsome(spent).length, 0);
        same(Request.Testany(spent), null);
        same(Request.Waitany(new Request[0]), null);
        same(Request.Waitsome(new Request[0]).length, 0);
        Status[] statuses = Request.Waitall(new Request[] {null, MPI.REQUEST_NULL});
        same(statuses[0], null);
        isStatus(statuses[1], MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        isStatus(MPI.EMPTY_STATUS, MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        isStatus(new Status(), -1, 0, 0);
    }

    public void aPersistentRequestIsNullAfterAWait() throws Exception {
        Prequest receive = world.Recv_init(ints(0), 0, 1, INT, previous, 0);
        holds(!receive.Is_null());
        receive.Start();
        world.Send(ints(1), 0, 1, INT, next, 0);
        receive.Wait();
        holds(receive.Is_null());
    }

    public void tagsMayBeNegative() throws Exception {
        for (int tag : ints(-1, -7, -65_536, Integer.MAX_VALUE))
            same(world.Sendrecv(ints(1), 0, 1, INT, next, tag, ints(0), 0, 1, INT, previous, MPI.ANY_TAG).tag, tag);
        fails("MPI_ERR_TAG", () -> world.Send(ints(1), 0, 1, INT, next, -65_537));
        fails("kept for -1", () -> world.Send(ints(1), 0, 1, INT, next, 2_052_718_592));
    }

    public void aProbeCountsTheElements() throws Exception {
        probes(new byte[3], MPI.BYTE);
        probes(new boolean[3], MPI.BOOLEAN);
        probes(new char[3], MPI.CHAR);
        probes(new double[3], MPI.DOUBLE);
        probes(new Object[] {"a", "b", "c"}, OBJECT);
    }

    public void typesNeedNoCommitAndOutliveTheirFreeing() throws Exception {
        Datatype spaced = Datatype.Vector(2, 1, 2, INT);
        spaced.free();
        int[] in = new int[6];
        Status status = world.Sendrecv(ints(1, 2, 3, 4, 5, 6), 0, 2, spaced, next, 0, in, 0, 2, spaced, previous, 0);
        same(in, ints(1, 0, 3, 4, 0, 6));
        same(
                ints(status.count, status.numEls, status.Get_count(spaced), status.Get_elements(spaced)),
                ints(2, 4, 2, 4));
        same(Datatype.Struct(ints(), ints(), new Datatype[0]).Size(), 0);
    }

    public void aReceiveMayHaveAnElementTwice() throws Exception {
        Datatype shingles = Datatype.Vector(2, 2, 1, MPI.LONG);
        long[] three = rank == 0 ? new long[] {5, 6, 7} : new long[3];
        world.Bcast(three, 0, 1, shingles, 0);
        same(three, new long[] {5, 6, 7});
        world.Sendrecv(new long[] {1, 2, 3, 4}, 0, 4, MPI.LONG, next, 0, three, 0, 1, shingles, previous, 0);
        same(three, new long[] {1, 3, 4});
    }

    public void aReceiveMayPromiseMoreRoomThanItHas() throws Exception {
        int[] number = new int[1];
        world.Sendrecv(ints(rank), 0, 1, INT, next, 0, number, 0, 99, INT, previous, 0);
        Object[] word = new Object[1];
        world.Sendrecv(new Object[] {"a"}, 0, 1, OBJECT, next, 0, word, 0, 99, OBJECT, previous, 0);
        same(new Object[] {number[0], word[0]}, new Object[] {previous, "a"});
    }

    /** On a leaf of MPJ Express's tree. Any other rank would pass its own count on. */
    public void aBroadcastMayHaveSpareRoom() throws Exception {
        int[] numbers = rank == 0 ? ints(1, 2, 3) : ints(9, 9, 9);
        world.Bcast(numbers, 0, rank == 1 ? 3 : 2, INT, 0);
        same(numbers, ints(1, 2, rank == 0 ? 3 : 9));
    }

    public void whatDoesNothing() throws Exception {
        world.Free();
        world.Attr_delete(77);
        MPI.Buffer_attach(ByteBuffer.allocate(9));
        MPI.Buffer_attach(ByteBuffer.allocate(99));
        MPI.Buffer_detach();
        world.Barrier();
        same(world.Size(), size);
    }

    public void pairsAreAlsoNumbers() throws Exception {
        int[] greatest = new int[2];
        world.Allreduce(ints(rank, -rank), 0, greatest, 0, 1, MPI.INT2, MPI.MAX);
        same(greatest[0], last);
    }

    public void pastAnEdgeIsMinusOne() throws Exception {
        ShiftParms shift = world.Create_cart(ints(size), new boolean[1], false).Shift(0, 1);
        same(ints(shift.rank_source, shift.rank_dest), ints(rank - 1, rank == last ? -1 : rank + 1));
    }

    public void rawBuffers() throws Exception {
        RawBuffer raw = BufferFactory.create(100);
        raw.putInt(0x01020304, 4);
        raw.putByte(-2, 9);
        same(
                ints(raw.getCapacity(), raw.getInt(4, true), raw.getInt(4, false), raw.getByte(9)),
                ints(128, 0x01020304, 0x01020304, -2));
        var buffer = new Buffer(raw, 8, 100);
        same(ints(buffer.offset(), buffer.getCapacity(), buffer.getSize()), ints(8, 100, 0));
        buffer.commit();
        holds(!buffer.isWritable());
        buffer.clear();
        holds(buffer.isWritable());
        BufferFactory.destroy(buffer.getStaticBuffer());
    }

    public void aPackedBufferTravelsWholeWithItsObjects() throws Exception {
        Buffer out = buffer();
        int end = world.Pack(ints(5, rank), 0, 2, INT, out, 0);
        end = world.Pack(new Object[] {"x".repeat(999), rank}, 0, 2, OBJECT, out, end);
        world.Pack(new byte[] {9}, 0, 1, MPI.BYTE, out, end);
        Buffer in = buffer();
        if (rank % 2 == 0) world.Send(out, 0, 1, MPI.PACKED, rank ^ 1, 0);
        world.Recv(in, 0, 1, MPI.PACKED, rank ^ 1, 0);
        if (rank % 2 == 1) world.Send(out, 0, 1, MPI.PACKED, rank ^ 1, 0);
        int[] numbers = new int[2];
        Object[] objects = new Object[2];
        byte[] bytes = new byte[1];
        end = world.Unpack(in, world.Unpack(in, 0, numbers, 0, 2, INT), objects, 0, 2, OBJECT);
        world.Unpack(in, end, bytes, 0, 1, MPI.BYTE);
        same(
                ints(numbers[1], ((String) objects[0]).length(), (Integer) objects[1], bytes[0]),
                ints(rank ^ 1, 999, rank ^ 1, 9));
    }

    public void packedMatchesTyped() throws Exception {
        Buffer buffer = buffer();
        int[] numbers = new int[2];
        if (rank % 2 == 0) {
            world.Send(buffer, 0, world.Pack(ints(5, 6), 0, 2, INT, buffer, 0), MPI.PACKED, rank + 1, 0);
            buffer = buffer();
            world.Recv(buffer, 0, 256, MPI.PACKED, rank + 1, 0);
            world.Unpack(buffer, 0, numbers, 0, 2, INT);
        } else {
            world.Recv(numbers, 0, 2, INT, rank - 1, 0);
            world.Send(numbers, 0, 2, INT, rank - 1, 0);
        }
        same(numbers, ints(5, 6));
    }

    @Beyond("its Send empties the root's buffer")
    public void aPackedBufferIsBroadcast() throws Exception {
        Buffer buffer = buffer();
        if (rank == last) world.Pack(new Object[] {"word"}, 0, 1, OBJECT, buffer, 0);
        world.Bcast(buffer, 0, 1, MPI.PACKED, last);
        Object[] word = new Object[1];
        world.Unpack(buffer, 0, word, 0, 1, OBJECT);
        same(word[0], "word");
    }

    private static Buffer buffer() {
        return new Buffer(BufferFactory.create(256), MPI.SEND_OVERHEAD, 256);
    }

    private void probes(Object three, Datatype type) {
        Request send = world.Isend(three, 0, 3, type, next, 4);
        Status status = world.Probe(previous, 4);
        same(ints(status.count, status.numEls, status.Get_count(type)), ints(3, 3, 3));
        world.Recv(Array.newInstance(three.getClass().componentType(), 3), 0, 3, type, previous, 4);
        send.Wait();
    }
}
