package io.rankwire.mpi.suites;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

final class WindowSuite extends Ranks {
    /** The binding has no constant for it. */
    private static final int ERR_RMA_RANGE = 68;

    public void fencesAndDerivedTargets() throws Exception {
        IntBuffer memory = MPI.newIntBuffer(6);
        Win win = open(memory);
        Datatype spaced = committed(Datatype.createVector(2, 1, 2, INT));
        fails(MPI.ERR_RMA_SYNC, () -> win.put(nio(1), 1, INT, next, 0, 1, INT));
        win.fence(MPI.MODE_NOPRECEDE);
        win.put(nio(rank + 1, 7), 2, INT, next, 1, 1, spaced);
        win.put(nio(9), 1, INT, MPI.PROC_NULL, 0, 1, INT);
        win.put(nio(), 0, INT, next, 0, 0, INT);
        win.accumulate(nio(1), 1, INT, 0, 5, 1, INT, MPI.SUM);
        fails(ERR_RMA_RANGE, () -> win.put(nio(8, 8), 2, INT, next, 4, 1, spaced));
        fails(MPI.ERR_DISP, () -> win.put(nio(8), 1, INT, next, -1, 1, INT));
        fails(MPI.ERR_TYPE, () -> win.put(nio(8, 8), 2, INT, next, 0, 1, INT));
        win.fence(0);
        same(memory, nio(0, previous + 1, 0, 7, 0, rank == 0 ? size : 0));
        int[] back = new int[3];
        win.get(nio(back), 1, spaced, next, 1, 1, spaced);
        win.fence(MPI.MODE_NOSUCCEED);
        same(back, ints(rank + 1, 0, 7));
        fails(MPI.ERR_RMA_SYNC, () -> win.get(nio(1), 1, INT, next, 0, 1, INT));
        win.free();
        fails(MPI.ERR_WIN, () -> win.fence(0));
    }

    public void chosenPairs() throws Exception {
        IntBuffer memory = MPI.newIntBuffer(1);
        Win win = open(memory);
        fails(MPI.ERR_RMA_SYNC, win::waitFor);
        for (int round = 1; round <= 2; round++) {
            win.post(world.getGroup().incl(ints(previous)), 0);
            holds(!win.test());
            world.barrier();
            win.start(world.getGroup().incl(ints(next)), 0);
            win.accumulate(nio(round), 1, INT, next, 0, 1, INT, MPI.REPLACE);
            win.complete();
            if (round == 1) win.waitFor();
            else while (!win.test()) Thread.onSpinWait();
            same(memory.get(0), round);
        }
        win.free();
    }

    public void locksAndRequests() throws Exception {
        Win win = open(MPI.newIntBuffer(2));
        int[] value = new int[1];
        win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        win.get(nio(value), 1, INT, 0, 0, 1, INT);
        win.flushLocal(0);
        win.put(nio(value[0] + 1), 1, INT, 0, 0, 1, INT);
        win.unlock(0);
        world.barrier();
        win.lockAll(0);
        win.get(nio(value), 1, INT, 0, 0, 1, INT);
        win.flushLocalAll();
        same(value[0], size);
        win.rPut(nio(5), 1, INT, next, 1, 1, INT).waitFor();
        win.flush(next);
        win.rAccumulate(nio(3), 1, INT, next, 1, 1, INT, MPI.PROD).waitFor();
        win.rGetAccumulate(nio(1), 1, INT, nio(value), 1, INT, next, 1, 1, INT, MPI.SUM)
                .waitFor();
        same(value[0], 15);
        win.flushAll();
        win.sync();
        win.rGet(nio(value), 1, INT, next, 1, 1, INT).waitFor();
        same(value[0], 16);
        win.unlockAll();
        fails(MPI.ERR_LOCKTYPE, () -> win.lock(9, 0, 0));
        fails(MPI.ERR_RMA_SYNC, () -> win.unlock(0));
        win.free();
    }

    public void atomics() throws Exception {
        Win win = open(MPI.newByteBuffer(32));
        win.lock(MPI.LOCK_SHARED, 0, 0);
        int[] seen = new int[2];
        win.fetchAndOp(nio(1), nio(seen), INT, 0, 0, MPI.SUM);
        win.compareAndSwap(nio(1), nio(0), MPI.slice(seen, 1), INT, 0, 4);
        win.accumulate(DoubleBuffer.wrap(new double[] {0.5}), 1, MPI.DOUBLE, 0, 8, 1, MPI.DOUBLE, MPI.SUM);
        ByteBuffer pair = MPI.newByteBuffer(16).putDouble(rank + 1).putInt(rank);
        win.accumulate(pair, 1, MPI.DOUBLE_INT, 0, 16, 1, MPI.DOUBLE_INT, MPI.MAXLOC);
        win.flush(0);
        world.allReduce(seen, 2, INT, MPI.SUM);
        same(seen, ints(last * size / 2, last));
        win.getAccumulate(null, 0, INT, pair, 1, MPI.DOUBLE_INT, 0, 16, 1, MPI.DOUBLE_INT, MPI.NO_OP);
        same(List.of(pair.getDouble(0), pair.getInt(8)), List.of((double) size, last));
        win.fetchAndOp(null, pair, MPI.DOUBLE, 0, 8, MPI.NO_OP);
        same(pair.getDouble(0), size / 2.0);
        win.unlock(0);
        win.free();
    }

    public void properties() throws Exception {
        Info info = new Info();
        info.set("hint", "yes");
        boolean oneHost = world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL).getSize() == size;
        Win win = new Win(4, 2, info, world, MPI.newLongBuffer(0), oneHost ? Win.FLAVOR_SHARED : Win.FLAVOR_PRIVATE);
        same(
                List.of(
                        win.getAttr(MPI.WIN_SIZE),
                        win.getAttr(MPI.WIN_DISP_UNIT),
                        win.getGroup().getRank(),
                        win.getInfo().get("hint"),
                        win.getErrhandler()),
                List.of(32, 16, rank, "yes", MPI.ERRORS_ARE_FATAL));
        win.fence(0);
        win.put(nio(6), 1, INT, next, 1, 1, INT);
        win.fence(0);
        same(((ByteBuffer) win.getAttr(MPI.WIN_BASE)).getInt(16), 6);
        win.setInfo(new Info());
        win.setName("mine");
        int key = Win.createKeyval();
        win.setAttr(key, 3);
        same(List.of(win.getInfo().size(), win.getName(), win.getAttr(key)), List.of(0, "mine", 3));
        win.deleteAttr(key);
        same(win.getAttr(key), null);
        Win.freeKeyval(key);
        win.setErrhandler(MPI.ERRORS_RETURN);
        fails(MPI.ERR_OTHER, () -> win.getAttr(key));
        win.callErrhandler(MPI.ERR_BASE); // Under ERRORS_RETURN it returns.
        win.free();
        fails(MPI.ERR_SIZE, () -> new Win(nio(1), -1, 1, info, world));
        var noLocks = new Info();
        noLocks.set("no_locks", "true");
        var boastful = new Win(nio(1), 2, 1, noLocks, world);
        boastful.setErrhandler(MPI.ERRORS_RETURN);
        same(boastful.getAttr(MPI.WIN_SIZE), 8);
        fails(MPI.ERR_RMA_SYNC, () -> boastful.lock(MPI.LOCK_SHARED, next, 0));
        boastful.fence(0);
        fails(ERR_RMA_RANGE, () -> boastful.put(nio(1), 1, INT, next, 1, 1, INT));
        boastful.free();
    }

    public void dynamicWindowsHaveNoAccess() throws Exception {
        Win win = new Win(MPI.INFO_NULL, world);
        win.setErrhandler(MPI.ERRORS_RETURN);
        IntBuffer memory = MPI.newIntBuffer(1);
        win.attach(memory, 1);
        win.fence(0);
        says(fails(MPI.ERR_UNSUPPORTED_OPERATION, () -> win.put(nio(1), 1, INT, next, 0, 1, INT)), "is not offered");
        win.detach(memory);
        fails(MPI.ERR_ARG, () -> win.detach(memory));
        win.free();
    }

    private Win open(Buffer memory) throws MPIException {
        Win win = new Win(memory, memory.capacity(), 1, MPI.INFO_NULL, world);
        win.setErrhandler(MPI.ERRORS_RETURN);
        return win;
    }
}
