package mpi;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Operator;
import io.rankwire.mpi.internal.RequestHandle;
import io.rankwire.mpi.internal.Session;
import io.rankwire.mpi.internal.TypeHandle;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its predefined objects. */
public final class MPI extends Buffers {
    public static final Intracomm COMM_WORLD = new Intracomm();
    public static final Intracomm COMM_SELF = new Intracomm();
    public static final Group GROUP_EMPTY = new Group(null);
    public static final Request REQUEST_NULL = new Request(Errors.WORLD, new RequestHandle(Dialect.OPEN_MPI, null));
    public static final Info INFO_ENV = new Info(Map.of());
    public static final Info INFO_NULL = new Info(null);
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    public static final Datatype DATATYPE_NULL = new Datatype(TypeHandle.predefined(null), Basic.BYTE);
    public static final Datatype BYTE = new Datatype(Basic.BYTE);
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
        try {
            ErrorClass.OTHER.require(!initialized, "MPI.Init has been called already");
            var started = new Session(Dialect.OPEN_MPI);
            COMM_WORLD.open(started.world, Errors.WORLD, "MPI_COMM_WORLD");
            COMM_SELF.open(started.self, new Errors(), "MPI_COMM_SELF");
            GROUP_EMPTY.ranks = started.emptyGroup();
            INFO_ENV.entries().put("maxprocs", Integer.toString(started.world.local.size()));
            INFO_ENV.entries().put("host", started.job.hostName());
            threadLevel = Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE);
            session = started;
            initialized = true;
            return threadLevel;
        } catch (RuntimeException e) {
            throw new MPIException(e);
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
            ending.finish();
        } catch (RuntimeException e) {
            throw new MPIException(e);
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
        return "Rankwire, in the dialect of Open MPI 4.1";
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
        Errors.WORLD.run(() -> session().sendBuffer.attach(buffer.length));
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

    static @Nullable Session running() {
        return session;
    }

    static Session session() {
        Session current = session;
        if (current == null)
            throw ErrorClass.OTHER.fault(initialized ? "MPI.Finalize has been called" : "call MPI.Init first");
        return current;
    }
}
