package io.rankwire.internal.api;

import static java.util.Objects.requireNonNull;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Op;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.schedule.Collective;
import io.rankwire.internal.window.Access;
import io.rankwire.internal.window.Origin;
import io.rankwire.internal.window.Part;
import io.rankwire.internal.window.Range;
import io.rankwire.internal.window.Target;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A window's synchronisation: which targets this rank may access now, and the calls that change that. */
public abstract sealed class Epochs permits RankWindow {
    private static final int POSTED = Integer.MAX_VALUE - 1;
    private static final int COMPLETED = Integer.MAX_VALUE - 2;

    final RankCommunicator channel;
    final Member member;
    final Origin origin;
    private final Engine engine;
    private final Target target;

    // Under the engine's lock
    private final BitSet locked = new BitSet();
    private @Nullable BitSet started;
    private boolean fenced;
    private boolean closing;

    Epochs(RankCommunicator channel, WindowLayout layout) {
        this.channel = channel;
        this.member = channel.member;
        this.engine = member.engine;
        @Nullable Part[] parts = new Part[member.size];
        Arrays.setAll(parts, other -> layout.partOf(member.job, other));
        origin = new Origin(engine, member.context, parts, channel::failAll);
        member.enter("window");
        try {
            target = new Target(engine, member.context, requireNonNull(parts[member.rank]), this::fail);
            // A rank that is gone may have held a lock.
            channel.collectives.watchDepartures(this::fail);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    public void fence() {
        run("fence", access -> {
            refuseIf("fence", !locked.isEmpty() || started != null, "unlock or complete first");
            fenced = true;
            flush(access, everyone());
        });
        try {
            channel.calls.call(CollectiveCalls.Mode.INTERNAL, Collective.BARRIER, null, null, 0, null);
        } catch (CollectiveMismatchException e) {
            member.job.expectCause(); // An exception may have taken the other rank to close().
            throw e;
        }
        VarHandle.fullFence();
    }

    public Request post(Group origins) {
        int[] members = RankGroup.checked(origins, member.job).membersIn(member, "post");
        Access access = begin("post");
        try {
            for (int other : members)
                access.receive(other, COMPLETED, Range.NONE).send(other, POSTED, Range.NONE);
            return new WindowRequest(member, access.seal());
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    public void start(Group targets) {
        var members = new BitSet();
        for (int other : RankGroup.checked(targets, member.job).membersIn(member, "start")) members.set(other);
        run("start", access -> {
            refuseIf("start", !locked.isEmpty() || started != null, "unlock or complete first");
            started = members;
            fenced = false;
            members.stream().forEach(other -> access.receive(other, POSTED, Range.NONE));
        });
    }

    public void complete() {
        var members = new BitSet();
        run("complete", access -> {
            refuseIf("complete", started == null, "call start first");
            members.or(requireNonNull(started));
            started = null;
            flush(access, members);
        });
        run("complete", access -> members.stream().forEach(other -> access.send(other, COMPLETED, Range.NONE)));
    }

    public void lock(int rank) {
        lock("lock", only("lock", rank), true);
    }

    public void lockShared(int rank) {
        lock("lockShared", only("lockShared", rank), false);
    }

    public void lockAll() {
        lock("lockAll", everyone(), false);
    }

    public void unlock(int rank) {
        unlock("unlock", only("unlock", rank));
    }

    public void unlockAll() {
        unlock("unlockAll", everyone());
    }

    public void flush(int rank) {
        BitSet members = only("flush", rank);
        run("flush", access -> {
            if (rank != Communicator.NO_RANK) checkOpen("flush", rank);
            flush(access, members);
        });
    }

    public void flushAll() {
        run("flushAll", access -> flush(access, everyone()));
    }

    /**
     * Nothing tells whether an exception has brought a rank here. If so, the others are in a fence, which then fails as a
     * mismatch, or wait for it elsewhere, and then it gives up.
     */
    public void close() {
        if (member.isClosed()) return;
        Runnable giveUp = this::giveUpClosing;
        try {
            if (member.context.failure() != null) return;
            unlock("close", (BitSet) locked.clone());
            run("close", access -> flush(access, everyone()));
            // Not sooner: a death stops the targets, and the flush ends only if that fails the window.
            run("close", _ -> {
                closing = true;
                engine.inspector().addCycleBreaker(giveUp);
            });
            Span nothing = Span.of(new byte[1]);
            channel.calls.call(CollectiveCalls.Mode.INTERNAL, Collective.ALL_REDUCE, nothing, nothing, 0, Op.BIT_OR);
        } finally {
            engine.enter();
            try {
                engine.inspector().removeCycleBreaker(giveUp);
                target.stop();
                // Timers keep the channel for a while, and it must not keep the memory.
                channel.collectives.watchDepartures(_ -> {});
            } catch (Error e) {
                throw engine.fail(e);
            } finally {
                engine.leave();
            }
            channel.close();
        }
    }

    /** Under the lock. */
    final void checkOpen(String call, int rank) {
        boolean open = fenced || locked.get(rank) || (started != null && started.get(rank));
        refuseIf(call, !open, "no epoch is open for rank " + rank + "; call fence, start or lock first");
    }

    /** Takes the lock, unless the window is closed or has failed. */
    final void enter(String call) {
        member.enter(call);
        Failure failure = member.context.failure();
        if (failure == null) return;
        engine.leave();
        throw member.exceptionFor(call + " on " + member.context.name(), failure);
    }

    /** Waits without the lock. Giving up would leave a lock or a buffer in limbo, so an interrupt fails the window. */
    final void finish(Access access) {
        try {
            new WindowRequest(member, access).await();
        } catch (WaitInterruptedException e) {
            channel.abandon(access.describe(), access);
        }
    }

    private void giveUpClosing() {
        member.job.expectCause();
        channel.failAll(new Failure(
                Failure.Kind.REVOKED,
                engine.rank(),
                "rank " + member.rank + " has given up closing the window, because other ranks wait for it elsewhere;"
                        + " every rank must close a window before it waits for one that is closing it"));
    }

    /** While this rank closes, another may have finished doing so and left. If not, the closing collective finds out. */
    private void fail(Failure cause) {
        if (!closing) channel.failAll(cause);
    }

    /** One at a time and in ascending order, so that two of these calls cannot deadlock. */
    private void lock(String call, BitSet members, boolean exclusive) {
        for (int other = members.nextSetBit(0); other >= 0; other = members.nextSetBit(other + 1)) {
            Access access;
            enter(call);
            try {
                refuseIf(call, started != null, "call complete first");
                int held = locked.nextSetBit(other);
                refuseIf(call, held >= 0 && members.get(held), "this rank has locked rank " + held + " already");
                fenced = false;
                locked.set(other);
                access = origin.lock(call + " of rank " + other, other, exclusive);
            } catch (Error e) {
                throw engine.fail(e);
            } finally {
                engine.leave();
            }
            finish(access);
        }
    }

    private void unlock(String call, BitSet members) {
        run(call, access -> {
            members.stream().forEach(other -> refuseIf(call, !locked.get(other), "rank " + other + " is not locked"));
            locked.andNot(members);
            members.stream().forEach(other -> {
                origin.drain(access, other);
                origin.unlock(access, other);
            });
        });
    }

    private void flush(Access access, BitSet members) {
        members.stream().forEach(other -> {
            origin.drain(access, other);
            origin.confirm(access, other);
        });
    }

    private Access begin(String call) {
        enter(call);
        VarHandle.fullFence();
        return new Access(engine, member.context, call);
    }

    private void run(String call, Consumer<Access> steps) {
        Access access = begin(call);
        try {
            steps.accept(access);
            access.seal();
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
        finish(access);
    }

    private BitSet only(String call, int rank) {
        member.arguments.destination(call, rank, 0);
        var members = new BitSet();
        if (rank != Communicator.NO_RANK) members.set(rank);
        return members;
    }

    private BitSet everyone() {
        var members = new BitSet();
        members.set(0, member.size);
        return members;
    }

    private void refuseIf(String call, boolean wrong, String remedy) {
        if (wrong) throw new IllegalStateException(call + " on " + member.context.name() + ": " + remedy);
    }
}
