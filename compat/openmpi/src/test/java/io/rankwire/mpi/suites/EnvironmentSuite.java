package io.rankwire.mpi.suites;

import io.rankwire.Rankwire;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.Comm;
import mpi.Datatype;
import mpi.Freeable;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

final class EnvironmentSuite extends Ranks {
    public void identity() throws Exception {
        same(
                ints(world.getRank(), world.getSize(), MPI.COMM_SELF.getRank(), MPI.COMM_SELF.getSize()),
                ints(rank, size, 0, 1));
        same(MPI.getProcessorName(), Rankwire.join().hostName());
        same(
                ints(MPI.getVersion().getVersion(), MPI.getVersion().getSubVersion(), MPI.queryThread()),
                ints(3, 1, MPI.THREAD_MULTIPLE));
        holds(MPI.getLibVersion().startsWith("Rankwire") && MPI.isThreadMain());
        var elsewhere = new FutureTask<>(MPI::isThreadMain);
        new Thread(elsewhere).start();
        holds(!elsewhere.get());
        double before = MPI.wtime();
        MPI.pControl(1, "ignored");
        holds(MPI.wtime() >= before && MPI.wtick() > 0);
        fails(0, () -> MPI.Init(new String[0]));
    }

    public void buffersAndSlices() throws Exception {
        List<Buffer> made = List.of(
                MPI.newByteBuffer(3),
                MPI.newCharBuffer(3),
                MPI.newShortBuffer(3),
                MPI.newIntBuffer(3),
                MPI.newLongBuffer(3),
                MPI.newFloatBuffer(3),
                MPI.newDoubleBuffer(3));
        holds(made.stream().allMatch(buffer -> buffer.isDirect() && buffer.capacity() == 3));
        same(
                MPI.slice(MPI.newByteBuffer(2).put((byte) 1).put((byte) 2), 1).get(0),
                MPI.slice(new byte[] {1, 2}, 1).get(0));
        same(MPI.slice(MPI.newCharBuffer(2).put("ab"), 1), MPI.slice(new char[] {'c', 'b'}, 1));
        same(MPI.slice(MPI.newShortBuffer(2).put(1, (short) 2), 1), MPI.slice(new short[] {1, 2}, 1));
        same(MPI.slice(MPI.newIntBuffer(2).put(1, 2), 1), MPI.slice(ints(1, 2), 1));
        same(MPI.slice(MPI.newLongBuffer(2).put(1, 2), 1), MPI.slice(new long[] {1, 2}, 1));
        same(MPI.slice(MPI.newFloatBuffer(2).put(1, 2), 1), MPI.slice(new float[] {1, 2}, 1));
        same(MPI.slice(MPI.newDoubleBuffer(2).put(1, 2), 1), MPI.slice(new double[] {1, 2}, 1));
        same(MPI.slice(MPI.newByteBuffer(2), 1).order(), ByteOrder.nativeOrder());
    }

    public void longBuffersAreDirectZeroedAndCarryMessages() throws Exception {
        int count = 100_003;
        var out = MPI.newIntBuffer(count);
        var in = MPI.newIntBuffer(count);
        holds(in.isDirect() && in.capacity() == count && in.equals(IntBuffer.allocate(count)));
        same(in.order(), ByteOrder.nativeOrder());
        for (int i = 0; i < count; i++) out.put(i, i);
        world.allReduce(out, in, count, INT, MPI.MAX);
        holds(in.equals(out));
    }

    public void info() throws Exception {
        Info info = new Info();
        info.set("a", "1");
        info.set("b", "2");
        Info copy = info.dup();
        info.delete("a");
        same(
                Arrays.asList(
                        info.size(), info.getKey(0), info.get("a"), copy.clone().get("a")),
                Arrays.asList(1, "b", null, "1"));
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("a"));
        fails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(99), "v"));
        info.free();
        holds(info.isNull() && MPI.INFO_NULL.isNull() && !copy.isNull());
        fails(MPI.ERR_INFO, info::size);
        same(MPI.INFO_ENV.get("maxprocs"), "" + size);
        same(
                List.of(MPI.INFO_ENV.get("command"), MPI.INFO_ENV.get("thread_level"), MPI.INFO_ENV.get("wdir")),
                List.of(OpenMpiSuites.class.getName(), "MPI_THREAD_MULTIPLE", System.getProperty("user.dir")));
    }

    public void attributesAndNames() throws Exception {
        int key = Comm.createKeyval();
        world.setAttr(key, "kept");
        Comm copy = world.dup();
        world.deleteAttr(key);
        same(
                Arrays.asList(
                        world.getAttr(key),
                        copy.getAttr(key),
                        world.getAttr(MPI.TAG_UB),
                        world.getAttr(MPI.UNIVERSE_SIZE)),
                Arrays.asList(null, "kept", Integer.MAX_VALUE, size));
        Comm.freeKeyval(key);
        int[] changed = {1};
        copy.setAttr(key, changed);
        changed[0] = 2;
        same(copy.getAttr(key), ints(1));
        same(List.of(world.getName(), copy.getName()), List.of("MPI_COMM_WORLD", ""));
        copy.setName("mine");
        same(copy.getName(), "mine");
        copy.free();
        fails(MPI.ERR_OTHER, () -> world.getAttr(key));
    }

    public void errors() throws Exception {
        world.callErrhandler(MPI.ERR_IO); // Under ERRORS_RETURN it returns.
        same(new MPIException("text").getMessage(), "text");
        var cause = new IOException();
        same(new MPIException(cause).getCause(), cause);
        same(MPI.COMM_SELF.getErrhandler(), MPI.ERRORS_ARE_FATAL);
    }

    public void itemsMayLieBeforeASlice() throws Exception {
        Datatype backwards = committed(Datatype.createVector(4, 1, -1, INT));
        int[] values = {10, 20, 30, 40};
        for (IntBuffer row : List.of(MPI.newIntBuffer(4).put(values), nio(values))) {
            int[] flipped = new int[4];
            MPI.COMM_SELF.sendRecv(MPI.slice(MPI.slice(row, 1), 2), 1, backwards, 0, 0, flipped, 4, INT, 0, 0);
            same(flipped, ints(40, 30, 20, 10));
            fails(MPI.ERR_BUFFER, () -> world.send(MPI.slice(row, 2), 1, backwards, next, 0));
        }
    }

    public void aBufferThatIsUsedAgainIsCheckedAgain() throws Exception {
        Datatype pair = committed(Datatype.createContiguous(2, INT));
        IntBuffer buffer = MPI.newIntBuffer(2);
        for (int round = 1; round <= 2; round++) {
            world.send(buffer.put(1, round + rank), 1, pair, next, 0);
            world.recv(buffer, 1, pair, previous, 0);
            same(buffer.get(1), round + previous);
        }
        fails(MPI.ERR_BUFFER, () -> world.send(buffer, 2, pair, next, 0));
        pair.free();
        fails(MPI.ERR_TYPE, () -> world.send(buffer, 1, pair, next, 0));
        fails(MPI.ERR_TYPE, () -> world.recv(buffer, 1, pair, previous, 0));
    }

    public void whatIsFreedMayBeFreedAgain() throws Exception {
        Request request = world.iBarrier();
        request.waitFor();
        for (Freeable freeable : List.of(request, INT.dup(), new Op(new UserFunction() {}, true))) {
            freeable.free();
            freeable.free();
        }
        holds(request.isNull());
    }
}
