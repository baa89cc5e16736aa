package io.rankwire.mpi.suites;

import io.rankwire.Codec;
import io.rankwire.Rankwire;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

final class FileSuite extends Ranks {
    private static final int SCRATCH = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

    private final String name = Rankwire.join()
            .world()
            .bcast(
                    Path.of(System.getProperty("java.io.tmpdir"), "suite-" + UUID.randomUUID())
                            .toString(),
                    Codec.STRING,
                    0);

    /** Moves two ints at the start of the view, or at a pointer that is there. */
    private interface Way {
        Status move(IntBuffer data) throws MPIException;
    }

    public void everyWayOfARanksOwnPointerAndOffsets() throws Exception {
        var file = new File(world, name, SCRATCH);
        List<Way> writes = List.of(
                data -> file.writeAt(0, data, 2, INT),
                data -> file.writeAtAll(0, data, 2, INT),
                data -> file.iWriteAt(0, data, 2, INT).waitStatus(),
                data -> file.iWriteAtAll(0, data, 2, INT).waitStatus(),
                data -> {
                    file.writeAtAllBegin(0, data, 2, INT);
                    return file.writeAtAllEnd(data);
                },
                data -> file.write(data, 2, INT),
                data -> file.writeAll(data, 2, INT),
                data -> file.iWrite(data, 2, INT).waitStatus(),
                data -> file.iWriteAll(data, 2, INT).waitStatus(),
                data -> {
                    file.writeAllBegin(data, 2, INT);
                    return file.writeAllEnd(data);
                });
        List<Way> reads = List.of(
                data -> file.readAt(0, data, 2, INT),
                data -> file.readAtAll(0, data, 2, INT),
                data -> file.iReadAt(0, data, 2, INT).waitStatus(),
                data -> file.iReadAtAll(0, data, 2, INT).waitStatus(),
                data -> {
                    file.readAtAllBegin(0, data, 2, INT);
                    return file.readAtAllEnd(data);
                },
                data -> file.read(data, 2, INT),
                data -> file.readAll(data, 2, INT),
                data -> file.iRead(data, 2, INT).waitStatus(),
                data -> file.iReadAll(data, 2, INT).waitStatus(),
                data -> {
                    file.readAllBegin(data, 2, INT);
                    return file.readAllEnd(data);
                });
        for (int way = 0; way < writes.size(); way++) {
            int mark = 100 * way;
            file.setView(4L * rank, INT, column(), "external32");
            same(writes.get(way).move(nio(mark + rank, mark + size + rank)).getCount(INT), 2);
            same(file.getPosition(), way < 5 ? 0L : 2L);
            file.setView(4L * next, INT, column(), "external32");
            same(bigEndian(), table(2 * size, i -> mark + i));
            int[] read = new int[2];
            same(reads.get(way).move(nio(read)).getCount(INT), 2);
            same(read, ints(mark + next, mark + size + next));
        }
        file.close();
        holds(!Files.exists(Path.of(name)));
    }

    public void theSharedPointerGivesEachAccessItsOwnPlace() throws Exception {
        var file = new File(world, name, SCRATCH);
        file.setView(0, INT, INT, "external32");
        file.writeOrdered(table(rank, _ -> rank), rank, INT);
        file.writeOrderedBegin(ints(-rank), 1, INT);
        file.writeOrderedEnd(null);
        file.writeShared(ints(50 + rank), 1, INT);
        file.iWriteShared(nio(50 + size + rank), 1, INT).waitFor();
        int ordered = size * (size + 1) / 2;
        file.seekShared(-2L * size, MPI.SEEK_END);
        same(file.getPositionShared(), (long) ordered);
        world.barrier();
        int[] two = new int[2];
        file.readShared(two, 1, INT);
        file.iReadShared(MPI.slice(two, 1), 1, INT).waitFor();
        int[] all = new int[2 * size];
        world.allGather(two, 2, INT, all, 2, INT);
        Arrays.sort(all);
        same(all, table(2 * size, i -> 50 + i));
        file.seekShared(0, MPI.SEEK_SET);
        int[] mine = new int[rank];
        file.readOrdered(mine, rank, INT);
        file.readOrderedBegin(two, 1, INT);
        file.readOrderedEnd(two);
        same(new int[][] {mine, {two[0]}}, new int[][] {table(rank, _ -> rank), {-rank}});
        file.setView(MPI.DISPLACEMENT_CURRENT, INT, INT, "native");
        same(file.getByteOffset(0), 4L * ordered);
        file.close();
    }

    public void aReadThroughAViewStopsAtTheEnd() throws Exception {
        var file = new File(world, name, SCRATCH);
        file.writeAtAll(0, table(2 * size + 1, i -> i), rank == 0 ? 2 * size + 1 : 0, INT);
        file.setView(4L * rank, INT, column(), "native");
        int[] read = {-1, -1, -1, -1};
        same(file.readAll(read, 4, INT).getCount(INT), rank == 0 ? 3 : 2);
        same(read, ints(rank, size + rank, rank == 0 ? 2 * size : -1, -1));
        file.seek(0, MPI.SEEK_END);
        same(file.getPosition(), rank == 0 ? 3L : 2L);
        file.close();
    }

    public void collectivesThatAreStartedKeepTheirOrderAndLetMessagesPass() throws Exception {
        var file = new File(world, name, SCRATCH);
        file.setView(4L * rank, INT, column(), "native");
        int[] read = new int[2];
        if (rank == 0) world.recv(null, 0, INT, last, 0);
        Request[] all = {
            file.iWriteAll(nio(7), 1, INT), file.iWriteAll(nio(8), 1, INT), file.iReadAtAll(0, nio(read), 2, INT)
        };
        if (rank == last) world.send(null, 0, INT, 0, 0);
        Request.waitAll(all);
        same(read, ints(7, 8));
        file.close();
    }

    public void atomicWritesDoNotMix() throws Exception {
        var file = new File(world, name, SCRATCH);
        file.setView(0, INT, column(), "native");
        holds(!file.getAtomicity());
        file.setAtomicity(true);
        int[] read = new int[200];
        for (int round = 0; round < 4; round++) {
            if (round == 0) file.writeAtAll(0, table(read.length, _ -> rank), read.length, INT);
            else file.writeAt(0, table(read.length, _ -> rank), read.length, INT);
            file.readAt(0, read, read.length, INT);
            same(Arrays.stream(read).distinct().count(), 1L);
        }
        holds(file.getAtomicity());
        file.setAtomicity(false);
        file.close();
    }

    /** MPI 3.1, section 13.3. */
    public void aViewHasItsOwnDatatypesAndItsTrueDisplacement() throws Exception {
        var file = new File(
                world, name, MPI.MODE_CREATE | MPI.MODE_WRONLY | MPI.MODE_SEQUENTIAL | MPI.MODE_DELETE_ON_CLOSE);
        file.writeOrdered(ints(1, 2), 2, INT);
        Datatype pair = committed(Datatype.createContiguous(2, INT));
        file.setView(MPI.DISPLACEMENT_CURRENT, INT, pair, "native");
        pair.free();
        file.getView().getFileType().free();
        same(file.getView().getFileType().getSize(), 2);
        same(file.getView().getDisp(), 8L * size);
        file.close();
    }

    public void factsAndSizes() throws Exception {
        var hints = new Info();
        hints.set("a", "1");
        var file = new File(world, name, MPI.MODE_CREATE | MPI.MODE_RDWR, hints);
        hints.set("b", "2");
        file.setInfo(hints);
        file.setView(8, INT, INT, "internal", hints);
        for (FileView view : List.of(file.getView(), new FileView(8, INT, INT, "internal")))
            same(
                    List.of(view.getDisp(), view.getEType(), view.getFileType(), view.getDataRep()),
                    List.of(8L, INT, INT, "internal"));
        same(
                ints(file.getInfo().size(), file.getAMode(), Group.compare(file.getGroup(), world.getGroup())),
                ints(2, MPI.MODE_CREATE | MPI.MODE_RDWR, MPI.IDENT));
        same(file.getErrhandler(), MPI.ERRORS_RETURN);
        file.setErrhandler(MPI.ERRORS_ARE_FATAL);
        same(file.getErrhandler(), MPI.ERRORS_ARE_FATAL);
        file.preallocate(99);
        file.sync();
        same(file.getSize(), 99L);
        file.close();
        if (rank == 0) File.delete(name, hints);
        world.barrier();
        holds(!Files.exists(Path.of(name)));
    }

    public void oneRanksMistakeFailsAll() throws Exception {
        fails(MPI.ERR_AMODE, () -> new File(world, name, rank == last ? 0 : SCRATCH).close());
        fails(MPI.ERR_NOT_SAME, () -> new File(world, name, rank == last ? MPI.MODE_RDWR : SCRATCH).close());
        fails(MPI.ERR_BAD_FILE, () -> new File(world, ".", MPI.MODE_RDONLY).close());
        var file = new File(world, name, SCRATCH);
        int count = rank == last ? 2 : 1;
        fails(MPI.ERR_BUFFER, () -> file.writeAll(ints(1), count, INT));
        fails(MPI.ERR_BUFFER, () -> file.writeOrdered(ints(1), count, INT));
        fails(MPI.ERR_BUFFER, () -> file.iWriteAtAll(0, nio(1), count, INT).waitFor());
        fails(MPI.ERR_ARG, () -> file.setView(1L - count, INT, INT, "native"));
        fails(MPI.ERR_NOT_SAME, () -> file.setSize(count));
        fails(MPI.ERR_ARG, () -> file.seekShared(-1, MPI.SEEK_SET));
        fails(MPI.ERR_REQUEST, () -> file.readAllEnd(null));
        same(file.getSize(), 0L);
        file.close();
    }

    private Datatype column() throws MPIException {
        return committed(Datatype.createResized(INT, 0, 4 * size));
    }

    private int[] bigEndian() throws Exception {
        IntBuffer all = ByteBuffer.wrap(Files.readAllBytes(Path.of(name))).asIntBuffer();
        return table(all.capacity(), all::get);
    }
}
