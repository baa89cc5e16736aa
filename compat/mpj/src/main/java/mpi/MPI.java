package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Callers;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.Operator;
import io.rankwire.mpi.internal.RequestHandle;
import io.rankwire.mpi.internal.Session;
import io.rankwire.mpi.internal.TypeHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its predefined objects. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class MPI {
    public static final int ANY_SOURCE = Dialect.MPJ.anySource();
    public static final int ANY_TAG = Dialect.MPJ.anyTag();
    public static final int PROC_NULL = Dialect.MPJ.noRank();
    public static final int UNDEFINED = Dialect.MPJ.undefined();
    public static final int THREAD_SINGLE = 1;
    public static final int THREAD_FUNNELED = 2;
    public static final int THREAD_SERIALIZED = 3;
    public static final int THREAD_MULTIPLE = 4;
    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;
    public static final int GRAPH = 1;
    public static final int CART = 2;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int BSEND_OVERHEAD = 0;
    public static final int SEND_OVERHEAD = 0;
    public static final int RECV_OVERHEAD = 0;
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    public static final Datatype NULL = new Datatype(TypeHandle.predefined(null), null);
    public static final Datatype LB = new Datatype(TypeHandle.predefined(Layout.marker(false)), null);
    public static final Datatype UB = new Datatype(TypeHandle.predefined(Layout.marker(true)), null);
    public static final Datatype BYTE = new Datatype(Basic.BYTE);
    public static final Datatype CHAR = new Datatype(Basic.CHAR);
    public static final Datatype SHORT = new Datatype(Basic.SHORT);
    public static final Datatype BOOLEAN = new Datatype(Basic.BOOLEAN);
    public static final Datatype INT = new Datatype(Basic.INT);
    public static final Datatype LONG = new Datatype(Basic.LONG);
    public static final Datatype FLOAT = new Datatype(Basic.FLOAT);
    public static final Datatype DOUBLE = new Datatype(Basic.DOUBLE);
    public static final Datatype PACKED = new Datatype(Basic.PACKED);
    public static final Datatype OBJECT = new Datatype(Basic.OBJECT);
    public static final Datatype SHORT2 = new Datatype(Basic.SHORT2);
    public static final Datatype INT2 = new Datatype(Basic.INT2);
    public static final Datatype LONG2 = new Datatype(Basic.LONG2);
    public static final Datatype FLOAT2 = new Datatype(Basic.FLOAT2);
    public static final Datatype DOUBLE2 = new Datatype(Basic.DOUBLE2);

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

    public static final Intracomm COMM_WORLD = new Intracomm();
    public static final Comm COMM_SELF = new Intracomm();
    public static final @Nullable Comm COMM_NULL = null;
    public static final Group GROUP_EMPTY = new Group(null);
    public static final @Nullable Group GROUP_NULL = null;
    public static final Request REQUEST_NULL = new Request(new RequestHandle(Dialect.MPJ, null), null);
    public static final Status EMPTY_STATUS = new Status(Dialect.MPJ.empty(false), null);
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
    public static final Errhandler ERRORS_RETURN = new Errhandler();

    /** What the third of the leading arguments is, under jrun and under MPJ Express's launchers. */
    private static final Set<String> DEVICES = Set.of("rankwire", "smpdev", "niodev", "hybdev", "mxdev", "native");

    private static final long START_NS = System.nanoTime();
    private static volatile @Nullable Session session;
    private static volatile @Nullable ObjectMessages objects;

    /** Known from the first {@link #Init} on. */
    private static volatile @Nullable String hostName;

    private static volatile Errhandler handler = ERRORS_RETURN;

    public MPI() {}

    /** Joins the job, and returns the arguments without the three that the launcher has put in front. */
    public static String[] Init(String[] args) throws MPIException {
        try {
            ErrorClass.OTHER.require(session == null, "MPI.Init has been called already");
            var started = new Session(Dialect.MPJ, hostName != null);
            objects = new ObjectMessages(started.world.local.dup());
            COMM_WORLD.open(started.world);
            COMM_SELF.open(started.self);
            GROUP_EMPTY.ranks = started.emptyGroup();
            session = started;
            if (hostName == null) Runtime.getRuntime().addShutdownHook(new Thread(() -> leave(started), "mpi-exit"));
            hostName = started.job.hostName();
            return own(args);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Does as {@link #Init} unless that has been called. Any thread may call any method, whatever is asked for. */
    public static String[] initThread(int required, int argc, String[] argv) {
        return session != null ? own(argv) : Init(argv);
    }

    public static boolean isMainThread() {
        return get(() -> session().isMainThread());
    }

    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** {@return whether this rank is between {@link #Init} and {@link #Finalize}} */
    public static boolean Initialized() throws MPIException {
        return session != null;
    }

    /** Waits for all ranks, after which {@link #Init} may be called again. The rank leaves the job when its JVM exits. */
    public static void Finalize() throws MPIException {
        run(() -> {
            Session ending = session();
            session = null;
            ending.pause();
            objects().close();
        });
    }

    public static String Get_processor_name() throws MPIException {
        return get(() ->
                Objects.requireNonNullElseGet(hostName, () -> session().job.hostName()));
    }

    /** {@return seconds since some time in the past, which differs between ranks} */
    public static double Wtime() throws MPIException {
        return (System.nanoTime() - START_NS) * 1e-9;
    }

    public static double Wtick() throws MPIException {
        return 1e-9;
    }

    /** Allows buffered sends of as many bytes as the buffer has. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        run(() -> session().sendBuffer.attach(buffer.capacity(), true));
    }

    /** Waits until all buffered messages have left. */
    public static void Buffer_detach() throws MPIException {
        run(() -> session().sendBuffer.detach());
    }

    /** With {@link #ERRORS_ARE_FATAL}, an error ends the job in place of being thrown. */
    public static void Errorhandler_set(Errhandler errhandler) throws MPIException {
        handler = get(() -> requireNonNull(errhandler, "the error handler is null"));
    }

    public static Errhandler Errorhandler_get() throws MPIException {
        return handler;
    }

    static Session session() {
        Session current = session;
        if (current == null)
            throw ErrorClass.OTHER.fault(hostName != null ? "MPI.Finalize has been called" : "call MPI.Init first");
        return current;
    }

    static ObjectMessages objects() {
        return requireNonNull(objects);
    }

    static <T extends @Nullable Object> T get(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    static void run(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    static MPIException raise(RuntimeException failure) {
        if (failure instanceof MPIException known) return known;
        Session current = session;
        if (current != null && handler.equals(ERRORS_ARE_FATAL))
            current.abort(ErrorClass.of(failure).code, Fault.describe(failure) + ", at " + Callers.place(MPI.class));
        return new MPIException(Fault.describe(failure), failure);
    }

    /** A rank that exits before {@link #Finalize} has not left in good order, and the others must hear so. */
    private static void leave(Session first) {
        if (session == null) first.job.close();
    }

    private static String[] own(String[] args) {
        return args != null && args.length >= 3 && DEVICES.contains(args[2])
                ? Arrays.copyOfRange(args, 3, args.length)
                : args;
    }
}
