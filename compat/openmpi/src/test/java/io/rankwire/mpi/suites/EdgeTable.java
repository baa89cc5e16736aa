package io.rankwire.mpi.suites;

import static io.rankwire.mpi.internal.Suite.ints;
import static io.rankwire.mpi.suites.Ranks.committed;
import static io.rankwire.mpi.suites.Ranks.nio;
import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SHORT;

import io.rankwire.mpi.internal.Suite;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Status;
import mpi.Win;

/** The cases of {@code src/test/c/edges.c}, through the binding. It runs on two ranks, in an empty folder. */
public final class EdgeTable {
    private final Intracomm world = MPI.COMM_WORLD;
    private final Intracomm self = MPI.COMM_SELF;
    private final int rank = world.getRank();
    private final int other = 1 - rank;
    private final int[] in = new int[16];
    private final int[] out = Suite.table(16, i -> i + 1);

    private EdgeTable() throws MPIException {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        var table = new EdgeTable();
        table.messages();
        table.requests();
        table.datatypes();
        table.collectives();
        table.groups();
        table.topologies();
        table.attributes();
        table.windows();
        table.attempt("look up an unknown name", () -> Intracomm.lookupName("edge-table-unknown"));
        table.fileModes();
        table.fileViews();
        MPI.Finalize();
    }

    private void messages() throws Exception {
        attempt("send to rank 2", () -> world.send(out, 1, INT, 2, 0));
        attempt("send to any source", () -> world.send(out, 1, INT, MPI.ANY_SOURCE, 0));
        attempt("send with any tag", () -> world.send(out, 1, INT, 0, MPI.ANY_TAG));
        attempt("send of -1", () -> world.send(out, -1, INT, 0, 0));
        attempt("send of the null type", () -> world.send(out, 1, MPI.DATATYPE_NULL, 0, 0));
        attempt("send from null", () -> world.send(null, 1, INT, 0, 0));
        attempt("send on the null communicator", () -> nobody().send(out, 1, INT, 0, 0));
        attempt("buffered send to nobody", () -> world.bSend(out, 1, INT, PROC_NULL, 0));
        attempt("receive with tag -5", () -> world.recv(in, 1, INT, 0, -5));
        row("receive from nobody", () -> world.recv(in, 1, INT, PROC_NULL, 3));
        row("probe of nobody", () -> world.probe(PROC_NULL, 3));
        var message = new Message();
        row("matched probe of nobody", () -> message.mProbe(PROC_NULL, 3, world));
        row("matched receive from nobody", () -> message.mRecv(in, 1, INT));
        attempt("truncation", () -> world.sendRecv(out, 2, INT, other, 0, in, 1, INT, other, 0));
        row("bytes as ints", () -> self.sendRecv(out, 6, BYTE, 0, 4, in, 8, BYTE, 0, 4));
        attempt("pack of too much", () -> world.pack(out, 3, INT, new byte[8], 0));
        attempt("unpack of too much", () -> world.unpack(new byte[8], 4, in, 2, INT));
        row("packed size of pairs", () -> world.packSize(3, MPI.DOUBLE_INT));
    }

    private void requests() throws Exception {
        Request[] two = {MPI.REQUEST_NULL, MPI.REQUEST_NULL};
        row("wait for null", two[0]::waitStatus);
        attempt("cancel null", two[0]::cancel);
        row("wait for any null", () -> Request.waitAny(two));
        row(
                "test any of none",
                () -> List.of(Request.testAnyStatus(new Request[0]) != null, Request.testAny(new Request[0])));
        row("wait for some null", () -> Request.waitSome(two) == null ? MPI.UNDEFINED : 0);
        row("test some of none", () -> Request.testSome(new Request[0]) == null ? MPI.UNDEFINED : 0);
        Prequest receive = self.recvInit(nio(in), 1, INT, 0, 0);
        row("wait for inactive", receive::waitStatus);
        receive.start();
        receive.cancel();
        row("cancelled receive", () -> receive.waitStatus().isCancelled());
        receive.free();
        attempt("start freed", receive::start);
        row("wait for nobody", () -> self.iRecv(nio(in), 1, INT, PROC_NULL, 0).waitStatus());
        Comm comm = world.dup();
        two[0] = comm.iRecv(nio(in), 1, INT, other, 0);
        two[1] = comm.iRecv(MPI.slice(in, 1), 1, INT, other, 1);
        comm.send(out, 2, INT, other, 0);
        comm.send(out, 1, INT, other, 1);
        attempt("wait for all with a truncation", () -> Request.waitAll(two));
        two[1].waitFor();
    }

    private void datatypes() throws Exception {
        Datatype none = committed(Datatype.createContiguous(0, BYTE));
        Datatype resized = Datatype.createResized(BYTE, -3, 7);
        row("contiguous of 0", () -> none);
        row("contiguous of -1", () -> Datatype.createContiguous(-1, BYTE));
        row("contiguous of null", () -> Datatype.createContiguous(1, MPI.DATATYPE_NULL));
        row("vector of -1", () -> Datatype.createVector(-1, 1, 1, BYTE));
        row("vector of blocks of -1", () -> Datatype.createVector(1, -1, 1, BYTE));
        row("vector of empty blocks", () -> Datatype.createVector(3, 0, 5, BYTE));
        row("vector backwards", () -> Datatype.createVector(3, 2, -4, BYTE));
        row("vector in place", () -> Datatype.createVector(3, 2, 0, BYTE));
        row("indexed with an empty block", () -> Datatype.createIndexed(ints(0, 2, 1), ints(-9, 4, -2), BYTE));
        row("indexed with a block of -1", () -> Datatype.createIndexed(ints(-1), ints(0), BYTE));
        row("struct of nothing", () -> struct(ints(), ints()));
        row("struct with padding", () -> struct(ints(1, 1), ints(0, 8), DOUBLE, BYTE));
        row("struct with an empty type", () -> struct(ints(1, 1), ints(0, 40), INT, none));
        row("odd stride", () -> struct(ints(2), ints(0), Datatype.createHVector(2, 1, 5, INT)));
        row("resized", () -> resized);
        row("contiguous of resized", () -> Datatype.createContiguous(3, resized));
        row("struct of resized", () -> struct(ints(1, 1), ints(0, 16), resized, DOUBLE));
        row("contiguous of a negative extent", () -> Datatype.createContiguous(3, Datatype.createResized(BYTE, 0, -2)));
        attempt("free a predefined type", INT::free);
        Datatype two = Datatype.createContiguous(2, INT);
        attempt("send uncommitted", () -> world.send(out, 1, two, PROC_NULL, 0));
        Status half = self.sendRecv(out, 3, INT, 0, 0, in, 2, committed(two), 0, 0);
        row("half an item", () -> List.of(half.getCount(two), half.getElements(two)));
        Status empty = self.sendRecv(out, 5, none, 0, 0, in, 5, none, 0, 0);
        row("empty items", () -> List.of(empty.getCount(none), empty.getElements(none)));
        Status pairs = self.sendRecv(out, 2, MPI.INT2, 0, 0, in, 2, MPI.INT2, 0, 0);
        row("elements of pairs", () -> pairs.getElements(MPI.INT2));
        row("elements of complex numbers", () -> pairs.getElements(MPI.FLOAT_COMPLEX));
        self.sendRecv(out, 4, INT, 0, 0, in, 1, committed(Datatype.createVector(2, 2, 1, INT)), 0, 0);
        row("receive with an overlap", () -> List.of(in[0], in[1], in[2]));
        for (Datatype named : List.of(
                BYTE,
                MPI.CHAR,
                SHORT,
                INT,
                MPI.LONG,
                MPI.FLOAT,
                MPI.PACKED,
                MPI.INT2,
                MPI.LONG_INT,
                MPI.FLOAT_COMPLEX,
                MPI.DOUBLE_COMPLEX)) row("name", () -> "'" + named.getName() + "'");
        row("name of a duplicate", () -> "'" + INT.dup().getName() + "'");
    }

    private void collectives() throws Exception {
        attempt("bcast from rank 2", () -> world.bcast(in, 1, INT, 2));
        attempt("bcast of -1", () -> world.bcast(in, -1, INT, 0));
        attempt("bcast of nothing from null", () -> world.bcast(null, 0, INT, 0));
        attempt("bitwise on doubles", () -> world.allReduce(out, in, 1, DOUBLE, MPI.BAND));
        attempt("maxloc on ints", () -> world.allReduce(out, in, 2, INT, MPI.MAXLOC));
        attempt("sum on pairs", () -> world.allReduce(out, in, 1, MPI.INT2, MPI.SUM));
        byte[] mine = {(byte) (rank == 0 ? -1 : 1)};
        byte[] all = new byte[1];
        world.allReduce(mine, all, 1, BYTE, MPI.MAX);
        row("greatest byte", () -> all[0]);
        world.allReduce(mine, all, 1, BYTE, MPI.MIN);
        row("least byte", () -> all[0]);
        world.allReduce(MPI.slice(out, 5), in, 1, INT, MPI.LAND);
        row("logical on ints", () -> in[0]);
        row("replace commutes", MPI.REPLACE::isCommutative);
        in[0] = 77;
        world.exScan(out, in, 1, INT, MPI.SUM);
        row("exclusive scan on rank 0", () -> in[0]);
        world.gatherv(MPI.slice(out, rank), 1, INT, MPI.slice(in, 2), ints(1, 1), ints(0, -2), INT, 0);
        row("gather backwards", () -> List.of(in[0], in[2]));
    }

    private void groups() throws Exception {
        Group all = world.getGroup();
        attempt("include rank 2", () -> all.incl(ints(2)));
        attempt("exclude rank 2", () -> all.excl(ints(2)));
        attempt("range with no stride", () -> all.rangeIncl(new int[][] {{0, 1, 0}}));
        attempt("range the wrong way", () -> all.rangeIncl(new int[][] {{1, 0, 1}}));
        attempt("range past the end", () -> all.rangeIncl(new int[][] {{0, 5, 1}}));
        attempt("ranges that overlap", () -> all.rangeIncl(new int[][] {{0, 1, 1}, {1, 1, 1}}));
        Group second = all.incl(ints(1));
        row("translate outsiders", () -> Group.translateRanks(all, ints(0, PROC_NULL), second));
        row("rank in empty", MPI.GROUP_EMPTY::getRank);
        second.free();
        attempt("size of the null group", second::getSize);
        row("create of empty", () -> world.create(MPI.GROUP_EMPTY).isNull());
        attempt("create of a group with tag -1", () -> world.createGroup(all, -1));
        attempt("split by colour -5", () -> world.split(-5, 0));
        attempt("free the world", world::free);
        attempt("free the null communicator", nobody()::free);
        row("name of self", () -> "'" + self.getName() + "'");
    }

    private void topologies() throws Exception {
        attempt("grid too large", () -> world.createCart(ints(3), new boolean[1], false));
        row(
                "grid of no dimensions",
                () -> world.createCart(ints(), new boolean[0], false).isNull());
        CartComm grid = world.createCart(ints(2, 1), new boolean[] {true, false}, false);
        row("rank round the edge", () -> grid.getRank(ints(-3, 0)));
        attempt("rank past the edge", () -> grid.getRank(ints(0, 1)));
        attempt("shift in dimension -1", () -> grid.shift(-1, 1));
        ShiftParms still = grid.shift(1, 0);
        row("shift by 0", () -> List.of(still.getRankSource(), still.getRankDest()));
        row("no dimension kept", () -> grid.sub(new boolean[2]).getSize());
        int[] dimensions = {0, 0};
        CartComm.createDims(12, dimensions);
        row("dimensions for 12", () -> dimensions);
        attempt("dimensions that do not divide", () -> CartComm.createDims(7, ints(2, 0)));
        attempt("dimensions for 0", () -> CartComm.createDims(0, ints(0, 0)));
        attempt("graph too large", () -> world.createGraph(ints(0, 0, 0), ints(), false));
        row("graph of no nodes", () -> world.createGraph(ints(), ints(), false).isNull());
    }

    private void attributes() throws Exception {
        Comm comm = world.dup();
        attempt("get the invalid key", () -> comm.getAttr(MPI.KEYVAL_INVALID));
        attempt("get an unknown key", () -> comm.getAttr(999));
        attempt("set an unknown key", () -> comm.setAttr(999, 1));
        attempt("set the tag bound", () -> world.setAttr(MPI.TAG_UB, 1));
        attempt("delete the tag bound", () -> world.deleteAttr(MPI.TAG_UB));
        int key = Comm.createKeyval();
        attempt("delete what is not set", () -> comm.deleteAttr(key));
        attempt("set a communicator's key on a type", () -> INT.setAttr(key, 1));
        comm.setAttr(key, 7);
        Comm.freeKeyval(key);
        row("get a freed key in use", () -> comm.getAttr(key));
        attempt("delete a freed key in use", () -> comm.deleteAttr(key));
        attempt("get a freed key", () -> comm.getAttr(key));
        attempt("free a freed key", () -> Comm.freeKeyval(key));
        row("application number", () -> world.getAttr(MPI.APPNUM));
        row("global clock", () -> world.getAttr(MPI.WTIME_IS_GLOBAL));
        attempt("call the handler", () -> comm.callErrhandler(MPI.ERR_TAG));
        var info = new Info();
        attempt("empty key", () -> info.set("", "v"));
        attempt("key of 35", () -> info.set("k".repeat(35), "v"));
        attempt("key of 36", () -> info.set("k".repeat(36), "v"));
        attempt("empty value", () -> info.set("k", ""));
        attempt("value of 256", () -> info.set("k", "v".repeat(256)));
        attempt("delete a missing key", () -> info.delete("missing"));
        attempt("key number 1", () -> info.getKey(1));
        attempt("key number -1", () -> info.getKey(-1));
        attempt("set on the null info", () -> MPI.INFO_NULL.set("k", "v"));
        attempt("free the null info", MPI.INFO_NULL::free);
    }

    private void windows() throws Exception {
        IntBuffer memory = MPI.newIntBuffer(4);
        attempt("window with unit 0", () -> new Win(memory, 4, 0, MPI.INFO_NULL, world).free());
        attempt("window of -4 bytes", () -> new Win(memory, -1, 1, MPI.INFO_NULL, world).free());
        var win = new Win(memory, 4, 1, MPI.INFO_NULL, world);
        win.setErrhandler(MPI.ERRORS_RETURN);
        attempt("put outside an epoch", () -> win.put(nio(1), 1, INT, 1, 0, 1, INT));
        attempt("fence with a wrong assertion", () -> win.fence(MPI.MODE_NOCHECK));
        attempt("lock of a wrong type", () -> win.lock(9, 0, 0));
        attempt("lock of rank 2", () -> win.lock(MPI.LOCK_SHARED, 2, 0));
        attempt("lock of nobody", () -> win.lock(MPI.LOCK_SHARED, PROC_NULL, 0));
        attempt("lock with a wrong assertion", () -> win.lock(MPI.LOCK_SHARED, 0, MPI.MODE_NOPUT));
        attempt("wait without a post", win::waitFor);
        win.fence(0);
        attempt("put to nobody", () -> win.put(nio(1), 1, INT, PROC_NULL, 0, 1, INT));
        attempt("put at -1", () -> win.put(nio(1), 1, INT, 1, -1, 1, INT));
        attempt("put past the end", () -> win.put(nio(1), 1, INT, 1, 4, 1, INT));
        attempt("accumulate with no operation", () -> win.accumulate(nio(1), 1, INT, 1, 0, 1, INT, MPI.NO_OP));
        win.fence(0);
        attempt("call the window's handler", () -> win.callErrhandler(MPI.ERR_TAG));
        win.free();
        var info = new Info();
        info.set("no_locks", "true");
        var hinted = new Win(memory, 4, 1, info, world);
        hinted.setErrhandler(MPI.ERRORS_RETURN);
        attempt("lock against the hint", () -> hinted.lock(MPI.LOCK_SHARED, 0, 0));
        hinted.free();
    }

    private void fileModes() throws Exception {
        int create = MPI.MODE_CREATE | MPI.MODE_RDWR;
        attempt("open a missing file", () -> open("missing", MPI.MODE_RDONLY));
        attempt("create in a missing folder", () -> open("missing/file", create));
        attempt("open without a mode", () -> open("modes", MPI.MODE_CREATE));
        attempt("open with two modes", () -> open("modes", MPI.MODE_RDWR | MPI.MODE_WRONLY));
        attempt("create to read", () -> open("modes", MPI.MODE_CREATE | MPI.MODE_RDONLY));
        attempt("open in sequence both ways", () -> open("modes", create | MPI.MODE_SEQUENTIAL));
        attempt("delete a missing file", () -> File.delete("missing"));
        File written = open("modes", MPI.MODE_CREATE | MPI.MODE_WRONLY | MPI.MODE_EXCL);
        attempt("read what is open to write", () -> written.readAt(0, in, 1, INT));
        attempt("write of -1", () -> written.write(out, -1, INT));
        attempt("write of the null type", () -> written.write(out, 1, MPI.DATATYPE_NULL));
        attempt("seek from nowhere", () -> written.seek(0, 7));
        attempt("call the file's handler", () -> written.callErrhandler(MPI.ERR_IO));
        written.setSize(10);
        row("grow", written::getSize);
        written.preallocate(4);
        row("preallocate less", written::getSize);
        written.setSize(6);
        row("cut", written::getSize);
        dump(written, "modes");
        attempt("size of a closed file", written::getSize);
        attempt("close twice", written::close);
        attempt("create what exists", () -> open("modes", create | MPI.MODE_EXCL));
        File appended = open("modes", MPI.MODE_RDWR | MPI.MODE_APPEND);
        row("append", appended::getPosition);
        row("append together", appended::getPositionShared);
        appended.close();
        File read = open("modes", MPI.MODE_RDONLY | MPI.MODE_DELETE_ON_CLOSE);
        attempt("write what is open to read", () -> read.writeAt(0, out, 1, INT));
        attempt("sync what is open to read", read::sync);
        Status across = read.read(in, 2, INT);
        row("read across the end", () -> List.of(across.getCount(BYTE), across.getCount(INT)));
        row("read past the end", () -> read.readAt(99, in, 2, INT).getCount(INT));
        read.close();
        attempt("deleted on close", () -> open("modes", MPI.MODE_RDONLY));
    }

    private void fileViews() throws Exception {
        int create = MPI.MODE_CREATE | MPI.MODE_RDWR;
        File columns = open("columns", create);
        attempt("unknown representation", () -> columns.setView(0, INT, INT, "unknown"));
        Datatype tile = committed(Datatype.createResized(Datatype.createVector(2, 1, 3, SHORT), 0, 12));
        columns.setView(3 + 2L * rank, SHORT, tile, "native");
        columns.writeAll(MPI.slice(out, 4 * rank), 5, SHORT);
        row("write through a view", columns::getPosition);
        row("byte offset", () -> columns.getByteOffset(3));
        columns.seek(-2, MPI.SEEK_CUR);
        row("seek back", columns::getPosition);
        row("type extent", () -> columns.getTypeExtent(tile));
        dump(columns, "columns");

        File records = open("records", create);
        records.setView(40L * rank, BYTE, committed(struct(ints(1, 3), ints(2, 9), INT, BYTE)), "native");
        Datatype memory = committed(Datatype.createVector(4, 1, 2, INT));
        records.writeAtAllBegin(1, out, 1, memory);
        row("split write", () -> records.writeAtAllEnd(out).getCount(memory));
        dump(records, "records");

        File portable = open("portable", create);
        portable.setView(4L * rank, INT, committed(Datatype.createVector(2, 1, 2, INT)), "external32");
        portable.writeAt(0, MPI.slice(out, 2 * rank), 2, INT);
        portable.setView(16, DOUBLE, DOUBLE, "external32");
        portable.writeAt(rank, new double[] {rank + 0.1}, 1, DOUBLE);
        portable.setView(32, SHORT, SHORT, "external32");
        portable.writeAt(rank, new short[] {(short) (rank + 258)}, 1, SHORT);
        dump(portable, "portable");

        File ordered = open("ordered", create);
        ordered.setView(2, INT, INT, "native");
        ordered.writeOrdered(MPI.slice(out, 4 * rank), 2 - rank, INT);
        if (rank == 1) ordered.writeShared(MPI.slice(out, 8), 1, INT);
        world.barrier();
        row("shared pointer", ordered::getPositionShared);
        row("own pointer", ordered::getPosition);
        ordered.seekShared(1, MPI.SEEK_SET);
        row("seek together", ordered::getPositionShared);
        ordered.readOrdered(in, 1, INT);
        row("read in order", () -> in[0]);
        ordered.seek(0, MPI.SEEK_END);
        row("seek to the end", ordered::getPosition);
        dump(ordered, "ordered");
    }

    private Comm nobody() throws MPIException {
        return world.split(MPI.UNDEFINED, 0);
    }

    private static Datatype struct(int[] lengths, int[] displacements, Datatype... types) throws MPIException {
        return Datatype.createStruct(lengths, displacements, types);
    }

    private File open(String name, int mode) throws MPIException {
        return new File(world, name, mode);
    }

    private void dump(File file, String name) throws Exception {
        file.close();
        row(name, () -> HexFormat.of().formatHex(Files.readAllBytes(Path.of(name))));
        world.barrier();
    }

    private void attempt(String label, Suite.Action call) throws Exception {
        row(label, () -> {
            call.run();
            return "ok";
        });
    }

    private void row(String label, Callable<Object> call) throws Exception {
        String text;
        try {
            text = textOf(call.call());
        } catch (MPIException e) {
            text = "error " + e.getErrorClass();
        }
        if (rank == 0) System.out.println(label + ": " + text);
    }

    private static String textOf(Object value) throws MPIException {
        return switch (value) {
            case Status status -> textOf(ints(status.getSource(), status.getTag(), status.getCount(INT)));
            case Datatype type -> textOf(ints(type.getSize(), type.getLb(), type.getExtent(), type.getTrueExtent()));
            case int[] numbers -> textOf(Arrays.stream(numbers).boxed().toList());
            case List<?> values -> values.stream().map(EdgeTable::asInC).collect(Collectors.joining(" "));
            default -> asInC(value);
        };
    }

    private static String asInC(Object value) {
        return String.valueOf(value instanceof Boolean flag ? Boolean.compare(flag, false) : value);
    }
}
