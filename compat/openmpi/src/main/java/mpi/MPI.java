package mpi;

import io.rankwire.DataType;
import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Callers;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.Operator;
import io.rankwire.mpi.internal.RequestHandle;
import io.rankwire.mpi.internal.Session;
import io.rankwire.mpi.internal.Slices;
import io.rankwire.mpi.internal.TypeHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its predefined objects. */
public final class MPI {
    private static final int REGISTERED_BYTES = 32 << 10;
    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    public static final int ANY_SOURCE = Dialect.OPEN_MPI.anySource();
    public static final int ANY_TAG = Dialect.OPEN_MPI.anyTag();
    public static final int PROC_NULL = Dialect.OPEN_MPI.noRank();
    public static final int UNDEFINED = Dialect.OPEN_MPI.undefined();
    public static final int ROOT = Dialect.ROOT;
    public static final int BSEND_OVERHEAD = 128;

    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;
    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    // Keys of attributes
    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;

    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;

    // Windows
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    // Files
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // Error classes
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_PROC_ABORTED = 74;
    public static final int ERR_LASTCODE = 92;

    /** Open MPI gives it no value. */
    public static final int ERR_SYSRESOURCE = 0;

    public static final Intracomm COMM_WORLD = new Intracomm();
    public static final Intracomm COMM_SELF = new Intracomm();
    public static final Group GROUP_EMPTY = new Group(null);
    public static final Request REQUEST_NULL = new Request(Errors.WORLD, new RequestHandle(Dialect.OPEN_MPI, null));
    public static final Info INFO_ENV = new Info(Map.of());
    public static final Info INFO_NULL = new Info(null);
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    /** Ends the whole job, as {@link Comm#abort} does. */
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

    public static final Datatype DATATYPE_NULL = new Datatype(TypeHandle.predefined(null), Basic.BYTE);
    public static final Datatype BYTE = new Datatype(Basic.UNSIGNED_BYTE);
    public static final Datatype CHAR = new Datatype(Basic.CHAR);
    public static final Datatype SHORT = new Datatype(Basic.SHORT);
    public static final Datatype BOOLEAN = new Datatype(Basic.BOOLEAN);
    public static final Datatype INT = new Datatype(Basic.INT);
    public static final Datatype LONG = new Datatype(Basic.LONG);
    public static final Datatype FLOAT = new Datatype(Basic.FLOAT);
    public static final Datatype DOUBLE = new Datatype(Basic.DOUBLE);
    public static final Datatype PACKED = new Datatype(Basic.PACKED);
    public static final Datatype INT2 = new Datatype(Basic.INT2);
    public static final Datatype SHORT_INT = new Datatype(Basic.SHORT_INT);
    public static final Datatype LONG_INT = new Datatype(Basic.LONG_INT);
    public static final Datatype FLOAT_INT = new Datatype(Basic.FLOAT_INT);
    public static final Datatype DOUBLE_INT = new Datatype(Basic.DOUBLE_INT);
    public static final Datatype FLOAT_COMPLEX = new Datatype(Basic.FLOAT_COMPLEX);
    public static final Datatype DOUBLE_COMPLEX = new Datatype(Basic.DOUBLE_COMPLEX);

    public static final Op MAX = new Op(Operator.Builtin.MAX);
    public static final Op MIN = new Op(Operator.Builtin.MIN);
    public static final Op SUM = new Op(Operator.Builtin.SUM);
    public static final Op PROD = new Op(Operator.Builtin.PROD);
    public static final Op LAND = new Op(Operator.Builtin.LAND);
    public static final Op BAND = new Op(Operator.Builtin.BAND);
    public static final Op LOR = new Op(Operator.Builtin.LOR);
    public static final Op BOR = new Op(Operator.Builtin.BOR);
    public static final Op LXOR = new Op(Operator.Builtin.LXOR);
    public static final Op BXOR = new Op(Operator.Builtin.BXOR);
    public static final Op MINLOC = new Op(Operator.Builtin.MINLOC);
    public static final Op MAXLOC = new Op(Operator.Builtin.MAXLOC);
    public static final Op REPLACE = new Op(Operator.Builtin.REPLACE);
    public static final Op NO_OP = new Op(Operator.Builtin.NO_OP);

    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

    private static final long START_NS = System.nanoTime();
    private static volatile @Nullable Session session;
    private static volatile boolean initialized;
    private static @Nullable Connections connections;
    private static int threadLevel;
    private static byte @Nullable [] attached;

    public MPI() {}

    /** Joins the job, and returns the arguments as they are. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** Joins the job, and grants the level that is asked for. Any thread may call any method at every level. */
    public static int InitThread(String[] args, int required) throws MPIException {
        if (initialized) throw new MPIException("MPI.Init has been called already");
        try {
            var started = new Session(Dialect.OPEN_MPI, false);
            COMM_WORLD.open(started.world, Errors.WORLD, "MPI_COMM_WORLD");
            COMM_SELF.open(started.self, new Errors(), "MPI_COMM_SELF");
            GROUP_EMPTY.ranks = started.emptyGroup();
            threadLevel = Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE);
            describeLaunch(started, args);
            connections = new Connections(started);
            session = started;
            initialized = true;
            return threadLevel;
        } catch (RuntimeException e) {
            throw MPIException.of(e);
        }
    }

    public static int queryThread() throws MPIException {
        return Errors.WORLD.get(() -> threadLevel);
    }

    public static boolean isThreadMain() throws MPIException {
        return Errors.WORLD.get(() -> session().isMainThread());
    }

    /** Waits for all ranks, and leaves the job. */
    public static void Finalize() throws MPIException {
        Session ending = Errors.WORLD.get(MPI::session);
        session = null;
        try {
            connections().close();
            ending.finish();
        } catch (RuntimeException e) {
            throw MPIException.of(e);
        }
    }

    /** {@return seconds since some time in the past, which differs between ranks} */
    public static double wtime() throws MPIException {
        return (System.nanoTime() - START_NS) * 1e-9;
    }

    public static double wtick() throws MPIException {
        return 1e-9;
    }

    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    public static String getLibVersion() {
        return "Rankwire, in the dialect of Open MPI 5.0";
    }

    public static String getProcessorName() throws MPIException {
        return Errors.WORLD.get(() -> session().job.hostName());
    }

    public static boolean isInitialized() throws MPIException {
        return initialized;
    }

    public static boolean isFinalized() throws MPIException {
        return initialized && session == null;
    }

    /** Allows buffered sends of as many bytes as the array has. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Errors.WORLD.run(() -> session().sendBuffer.attach(buffer.length, false));
        attached = buffer;
    }

    /** Waits until all buffered messages have left, and returns the array, or null if none is attached. */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    public static byte @Nullable [] detachBuffer() throws MPIException {
        Errors.WORLD.run(() -> session().sendBuffer.detach());
        byte[] detached = attached;
        attached = null;
        return detached;
    }

    /** Does nothing, as in any MPI without a profiler. */
    public static void pControl(int level, Object obj) {}

    static Connections connections() {
        return Objects.requireNonNull(connections);
    }

    /** With the keys that Open MPI sets. */
    private static void describeLaunch(Session started, String @Nullable [] args) {
        Map<String, String> facts = INFO_ENV.entries();
        String size = Integer.toString(started.world.local.size());
        facts.put("command", Callers.program(MPI.class));
        if (args != null && args.length > 0) facts.put("argv", String.join(" ", args));
        facts.put("maxprocs", size);
        facts.put("soft", size);
        facts.put("host", started.job.hostName());
        facts.put("arch", System.getProperty("os.arch").replace("amd64", "x86_64"));
        facts.put("wdir", System.getProperty("user.dir"));
        facts.put(
                "thread_level",
                "MPI_THREAD_"
                        + List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE")
                                .get(threadLevel));
        facts.put("ompi_num_apps", "1");
        facts.put("ompi_first_rank", "0");
        facts.put("ompi_np", size);
    }

    static @Nullable Session running() {
        return session;
    }

    static Session session() {
        Session current = session;
        if (current == null) throw new NotRunning(initialized ? "MPI.Finalize has been called" : "call MPI.Init first");
        return current;
    }

    /** Open MPI's binding finds this itself, and so gives it no error class. */
    static final class NotRunning extends IllegalStateException {
        private static final long serialVersionUID = 1;

        NotRunning(String message) {
            super(message);
        }
    }

    public static ByteBuffer newByteBuffer(int capacity) {
        Session current = session;
        // The job's own memory stays registered with an RDMA adapter from call to call. Short messages are copied
        // anyway.
        ByteBuffer buffer = current != null && capacity >= REGISTERED_BYTES
                ? current.job.allocate(DataType.BYTE, capacity).segment().asByteBuffer()
                : ByteBuffer.allocateDirect(capacity);
        return buffer.order(ByteOrder.nativeOrder());
    }

    /** {@return the bytes from an offset on, in this machine's order} As in Open MPI, the buffer's position moves there. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return Slices.cut(buf, offset).order(ByteOrder.nativeOrder());
    }

    public static ByteBuffer slice(byte[] buf, int offset) {
        return slice(ByteBuffer.wrap(buf), offset);
    }

    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    public static CharBuffer slice(CharBuffer buf, int offset) {
        return Slices.cut(buf, offset);
    }

    public static CharBuffer slice(char[] buf, int offset) {
        return slice(CharBuffer.wrap(buf), offset);
    }

    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return Slices.cut(buf, offset);
    }

    public static ShortBuffer slice(short[] buf, int offset) {
        return slice(ShortBuffer.wrap(buf), offset);
    }

    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    public static IntBuffer slice(IntBuffer buf, int offset) {
        return Slices.cut(buf, offset);
    }

    public static IntBuffer slice(int[] buf, int offset) {
        return slice(IntBuffer.wrap(buf), offset);
    }

    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    public static LongBuffer slice(LongBuffer buf, int offset) {
        return Slices.cut(buf, offset);
    }

    public static LongBuffer slice(long[] buf, int offset) {
        return slice(LongBuffer.wrap(buf), offset);
    }

    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return Slices.cut(buf, offset);
    }

    public static FloatBuffer slice(float[] buf, int offset) {
        return slice(FloatBuffer.wrap(buf), offset);
    }

    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return Slices.cut(buf, offset);
    }

    public static DoubleBuffer slice(double[] buf, int offset) {
        return slice(DoubleBuffer.wrap(buf), offset);
    }
}
