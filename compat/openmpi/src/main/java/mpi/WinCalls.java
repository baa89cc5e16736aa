package mpi;

import static mpi.CommState.items;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Pending;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@link Win}'s epochs and accesses. Assertions are accepted, and only {@link MPI#MODE_NOSUCCEED} changes anything. */
abstract class WinCalls {
    final Errors errors = new Errors();

    @Nullable
    RemoteMemory memory;

    private io.rankwire.@Nullable Request exposure;
    private boolean lastFencePassed;

    /** Ends all ranks' accesses, and opens an epoch for all targets. */
    public void fence(int assertion) throws MPIException {
        run(memory -> memory.window.fence());
        lastFencePassed = (assertion & MPI.MODE_NOSUCCEED) != 0;
    }

    /** Opens an epoch for some targets, once each has called {@link #post}. */
    public void start(Group group, int assertion) throws MPIException {
        open(memory -> memory.window.start(Group.of(group)));
    }

    public void complete() throws MPIException {
        run(memory -> memory.window.complete());
    }

    /** Lets some ranks {@link #start}. */
    public void post(Group group, int assertion) throws MPIException {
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
        open(memory -> {
            if (lockType == MPI.LOCK_EXCLUSIVE) memory.window.lock(memory.peer(rank));
            else if (lockType == MPI.LOCK_SHARED) memory.window.lockShared(memory.peer(rank));
            else throw ErrorClass.LOCKTYPE.fault("a lock is LOCK_EXCLUSIVE or LOCK_SHARED, not " + lockType);
        });
    }

    public void unlock(int rank) throws MPIException {
        run(memory -> memory.window.unlock(memory.peer(rank)));
    }

    public void lockAll(int assertion) throws MPIException {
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
