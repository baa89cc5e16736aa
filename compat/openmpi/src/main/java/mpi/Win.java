package mpi;

import static io.rankwire.mpi.internal.Slices.elementBytes;
import static mpi.Comm.items;

import io.rankwire.Span;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Pending;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Memory that each rank of a communicator opens to the others. Its size and its unit count the buffer's elements. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Win implements Freeable {
    public static final int WIN_NULL = 0;
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    private enum Flavour {
        CREATED,
        ALLOCATED,
        DYNAMIC
    }

    private final Attributes attributes = new Attributes(Win.class);
    private final io.rankwire.Group ranks;
    /** The address of the program's own buffer, as in Open MPI, or a buffer that it has no other way to. */
    private final @Nullable Object base;

    private final int unitBytes;
    private final @Nullable Set<Buffer> attached;
    private final long sizeBytes;
    private final boolean lockable;
    private Map<String, String> hints;

    /** Makes a window of a buffer. It is a collective. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this(base, size, dispUnit, info, comm, Flavour.CREATED, elementBytes(base));
    }

    /** Makes a window of {@code base}, or of new memory if that is too small. {@link MPI#WIN_BASE} gives the buffer. */
    public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        this(
                base != null && base.capacity() >= size
                        ? base
                        : MPI.newByteBuffer(Math.max(0, size) * elementBytes(base)),
                size,
                dispUnit,
                info,
                comm,
                Flavour.ALLOCATED,
                elementBytes(base));
    }

    /** Makes a dynamic window. Buffers can be attached to it, but access needs addresses, and is not offered. */
    public Win(Info info, Comm comm) throws MPIException {
        this(null, 0, 1, info, comm, Flavour.DYNAMIC, 1);
    }

    private Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm, Flavour flavour, int elementBytes)
            throws MPIException {
        boolean dynamic = flavour == Flavour.DYNAMIC;
        this.base = flavour == Flavour.ALLOCATED
                ? base
                : (Object)
                        (base == null
                                ? 0
                                : MemorySegment.ofBuffer(base.duplicate().clear())
                                        .address());
        unitBytes = dispUnit * elementBytes;
        attached = dynamic ? Collections.newSetFromMap(new IdentityHashMap<>()) : null;
        hints = Info.hints(info);
        ranks = comm.get(() -> comm.channel().local.group());
        sizeBytes = (long) size * elementBytes;
        lockable = !hints.getOrDefault("no_locks", "false").matches("(?i)true|yes|1");
        Span local = comm.get(() -> {
            ErrorClass.COMM.require(!comm.channel().isInter(), "a window needs an intracommunicator");
            ErrorClass.DISP.require(dispUnit > 0, "the displacement unit is from 1");
            return part(base, sizeBytes);
        });
        memory = comm.get(() -> new RemoteMemory(comm.channel().local, local, unitBytes, dynamic));
    }

    public void attach(Buffer base, int size) throws MPIException {
        run(_ -> {
            var _ = part(base, (long) size * elementBytes(base));
            ErrorClass.ARG.require(attached().add(base), "the buffer is attached already");
        });
    }

    public void detach(Buffer base) throws MPIException {
        run(_ -> ErrorClass.ARG.require(attached().remove(base), "the buffer is not attached"));
    }

    public Group getGroup() throws MPIException {
        return new Group(ifOpen(ranks));
    }

    public void setErrhandler(Errhandler errhandler) throws MPIException {
        ifOpen(errors).set(errhandler);
    }

    public Errhandler getErrhandler() throws MPIException {
        return ifOpen(errors).handler;
    }

    /** Ends the job as a failed call would, unless the handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        ifOpen(errors).call(errorCode);
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey(Win.class);
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(Win.class, keyval);
    }

    public void setAttr(int keyval, Object value) throws MPIException {
        run(_ -> attributes.set(keyval, value));
    }

    /** {@return the value, or null} {@link MPI#WIN_SIZE} and {@link MPI#WIN_DISP_UNIT} are in bytes. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        Attributes own = ifOpen(attributes);
        return switch (keyval) {
            case MPI.WIN_BASE -> base;
            case MPI.WIN_SIZE -> errors.get(() -> Math.toIntExact(sizeBytes));
            case MPI.WIN_DISP_UNIT -> unitBytes;
            default -> errors.get(() -> own.get(keyval));
        };
    }

    public void deleteAttr(int keyval) throws MPIException {
        run(_ -> attributes.delete(keyval));
    }

    /** Waits until all ranks have called it. */
    @Override
    public void free() throws MPIException {
        run(RemoteMemory::close);
        memory = null;
        attributes.clear();
    }

    public Info getInfo() throws MPIException {
        return new Info(ifOpen(hints));
    }

    public void setInfo(Info info) throws MPIException {
        hints = ifOpen(Info.hints(info));
    }

    public String getName() throws MPIException {
        return ifOpen(attributes).name;
    }

    public void setName(String name) throws MPIException {
        run(_ -> attributes.rename(name));
    }

    private <T> T ifOpen(T value) throws MPIException {
        run(_ -> {});
        return value;
    }

    private Set<Buffer> attached() {
        if (attached == null) throw ErrorClass.WIN.fault("the window is not dynamic");
        return attached;
    }

    /** A size beyond the buffer is harmless until an access goes there, and that fails. */
    private static Span part(@Nullable Buffer buffer, long bytes) {
        Span all = Memory.of(buffer);
        ErrorClass.SIZE.require(bytes >= 0, "a size is from 0");
        return all.slice(0, Math.min(bytes, all.bytes()));
    }

    final Errors errors = new Errors();

    @Nullable
    RemoteMemory memory;

    private io.rankwire.@Nullable Request exposure;
    private boolean lastFencePassed;

    /** Ends all ranks' accesses, and opens an epoch for all targets. */
    public void fence(int assertion) throws MPIException {
        check(assertion, MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED);
        run(memory -> memory.window.fence());
        lastFencePassed = (assertion & MPI.MODE_NOSUCCEED) != 0;
    }

    /** Opens an epoch for some targets, once each has called {@link #post}. */
    public void start(Group group, int assertion) throws MPIException {
        check(assertion, MPI.MODE_NOCHECK);
        open(memory -> memory.window.start(Group.of(group)));
    }

    public void complete() throws MPIException {
        run(memory -> memory.window.complete());
    }

    /** Lets some ranks {@link #start}. */
    public void post(Group group, int assertion) throws MPIException {
        check(assertion, MPI.MODE_NOCHECK | MPI.MODE_NOSTORE | MPI.MODE_NOPUT);
        run(memory -> {
            ErrorClass.RMA_SYNC.require(exposure == null, "call waitFor before the next post");
            exposure = memory.window.post(Group.of(group));
        });
    }

    /** Waits until the ranks of {@link #post} have called {@link #complete()}. */
    public void waitFor() throws MPIException {
        run(_ -> exposure().await());
        exposure = null;
    }

    /** Does as {@link #waitFor()} if that would not wait, and tells whether it did. */
    public boolean test() throws MPIException {
        boolean done = errors.get(() -> exposure().isDone());
        if (done) waitFor();
        return done;
    }

    public void lock(int lockType, int rank, int assertion) throws MPIException {
        checkLock(assertion);
        open(memory -> {
            if (lockType == MPI.LOCK_EXCLUSIVE) memory.window.lock(memory.holder(rank));
            else if (lockType == MPI.LOCK_SHARED) memory.window.lockShared(memory.holder(rank));
            else throw ErrorClass.LOCKTYPE.fault("a lock is LOCK_EXCLUSIVE or LOCK_SHARED, not " + lockType);
        });
    }

    public void unlock(int rank) throws MPIException {
        run(memory -> memory.window.unlock(memory.holder(rank)));
    }

    public void lockAll(int assertion) throws MPIException {
        checkLock(assertion);
        open(memory -> memory.window.lockAll());
    }

    public void unlockAll() throws MPIException {
        run(memory -> memory.window.unlockAll());
    }

    /** Orders this rank's plain loads and stores. */
    public void sync() throws MPIException {
        run(_ -> VarHandle.fullFence());
    }

    /** Waits until this rank's accesses to a target have taken effect. */
    public void flush(int targetRank) throws MPIException {
        run(memory -> memory.window.flush(memory.peer(targetRank)));
    }

    public void flushAll() throws MPIException {
        run(memory -> memory.window.flushAll());
    }

    public void flushLocal(int targetRank) throws MPIException {
        flush(targetRank);
    }

    public void flushLocalAll() throws MPIException {
        flushAll();
    }

    public void put(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        access(memory -> memory.move(
                items(origin, orgCount, orgType), target(targetRank, targetDisp, targetCount, targetType), true));
    }

    public void get(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        access(memory -> memory.move(
                items(origin, orgCount, orgType), target(targetRank, targetDisp, targetCount, targetType), false));
    }

    public Request rPut(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return request(items(origin, orgCount, orgType), target(targetRank, targetDisp, targetCount, targetType), true);
    }

    public Request rGet(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return request(
                items(origin, orgCount, orgType), target(targetRank, targetDisp, targetCount, targetType), false);
    }

    /** Combines items into the target's, atomically for each element. */
    public void accumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        access(memory -> memory.accumulate(
                items(origin, orgCount, orgType),
                null,
                target(targetRank, targetDisp, targetCount, targetType),
                Op.of(op, targetType)));
    }

    public Request rAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
        return new Request(errors, Pending.DONE);
    }

    /** Does as {@link #accumulate}, and fetches what was there. */
    public void getAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        access(memory -> memory.accumulate(
                items(origin, orgCount, orgType),
                items(resultAddr, resultCount, resultType),
                target(targetRank, targetDisp, targetCount, targetType),
                Op.of(op, targetType)));
    }

    public Request rGetAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        getAccumulate(
                origin,
                orgCount,
                orgType,
                resultAddr,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
        return new Request(errors, Pending.DONE);
    }

    public void fetchAndOp(Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
            throws MPIException {
        getAccumulate(origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
    }

    /** Replaces one element with the origin's if it equals the one to compare, and fetches what was there. */
    public void compareAndSwap(
            Buffer origin, Buffer compareAddr, Buffer resultAddr, Datatype targetType, int targetRank, int targetDisp)
            throws MPIException {
        access(memory -> memory.compareAndSwap(
                items(origin, 1, targetType),
                items(compareAddr, 1, targetType),
                items(resultAddr, 1, targetType),
                target(targetRank, targetDisp, 1, targetType)));
    }

    final void run(Consumer<RemoteMemory> call) throws MPIException {
        RemoteMemory open = Errors.WORLD.get(() -> {
            if (memory == null) throw ErrorClass.WIN.fault("the window has been freed");
            return memory;
        });
        try {
            call.accept(open);
        } catch (IllegalStateException e) {
            throw errors.raise(ErrorClass.RMA_SYNC.fault(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            throw errors.raise(e);
        }
    }

    private void check(int assertion, int allowed) throws MPIException {
        run(_ -> ErrorClass.ASSERT.require((assertion & ~allowed) == 0, "this call has no assertion " + assertion));
    }

    private void checkLock(int assertion) throws MPIException {
        check(assertion, MPI.MODE_NOCHECK);
        run(_ -> ErrorClass.RMA_SYNC.require(lockable, "the window was made with the hint no_locks"));
    }

    private void open(Consumer<RemoteMemory> call) throws MPIException {
        run(call);
        lastFencePassed = false;
    }

    private void access(Consumer<RemoteMemory> call) throws MPIException {
        run(memory -> {
            ErrorClass.RMA_SYNC.require(!lastFencePassed, "no epoch is open after a fence with MODE_NOSUCCEED");
            call.accept(memory);
        });
    }

    private Request request(Items origin, RemoteMemory.Target target, boolean put) throws MPIException {
        List<io.rankwire.Request> pieces = new ArrayList<>();
        access(memory -> pieces.addAll(memory.move(origin, target, put)));
        if (pieces.size() == 1) return new Request(errors, Pending.of(pieces.getFirst()));
        run(_ -> io.rankwire.Request.awaitAll(pieces));
        return new Request(errors, Pending.DONE);
    }

    private io.rankwire.Request exposure() {
        if (exposure == null) throw ErrorClass.RMA_SYNC.fault("call post first");
        return exposure;
    }

    private static RemoteMemory.Target target(int rank, int displacement, int count, Datatype type) {
        return new RemoteMemory.Target(rank, displacement, items(null, count, type));
    }
}
