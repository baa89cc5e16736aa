package io.rankwire.internal.api.comm;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.profile.WholeCall;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.WindowRequest;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.window.Access;
import io.rankwire.internal.window.Epochs;
import io.rankwire.internal.window.Origin;
import io.rankwire.internal.window.Part;
import io.rankwire.internal.window.Target;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A window's own communicator, through which its calls enter, wait and fail, and all ranks fence and close. */
final class WindowChannel {
    final Member member;
    final Origin origin;
    final Epochs epochs;
    private final RankCommunicator channel;
    private final Engine engine;
    private final Target target;

    /** Under the engine's lock. */
    private boolean closing;

    WindowChannel(RankCommunicator channel, WindowLayout layout) {
        this.channel = channel;
        this.member = channel.member;
        this.engine = member.engine;
        @Nullable Part[] parts = new Part[member.size];
        Arrays.setAll(parts, other -> layout.partOf(member.job, other));
        origin = new Origin(engine, member.messenger, member.context, parts, channel::failAll);
        epochs = new Epochs(origin, member.context);
        member.enter("window");
        try {
            target = new Target(
                    engine, member.messenger, member.context, Objects.requireNonNull(parts[member.rank]), this::fail);
            // A rank that is gone may have held a lock.
            channel.collectives.watchDepartures(this::fail);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    /** Takes a step under the lock, unless the window is closed or has failed. */
    <T> T locked(String call, Supplier<T> step) {
        member.enter(call);
        try {
            Failure failure = member.context.failure();
            if (failure != null) throw member.exceptionFor(call + " on " + member.context.name(), failure);
            return step.get();
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    /** Takes a step, and waits for it. */
    void run(String call, Supplier<Access> step) {
        observe(call, Communicator.NO_RANK, 0, () -> finish(locked(call, step)));
    }

    /** Has all of a call recorded as one. */
    void observe(String call, int peer, long bytes, Runnable body) {
        WholeCall.run(member, false, () -> factsOf(call, peer, bytes), body);
    }

    Observer.Facts factsOf(String call, int peer, long bytes) {
        return new Observer.Facts("Window." + call, member.context.name(), peer, 0, bytes, "");
    }

    /** Waits without the lock. Giving up would leave a lock or a buffer in limbo, so an interrupt fails the window. */
    void finish(Access access) {
        try {
            new WindowRequest(member, access).await();
        } catch (WaitInterruptedException e) {
            channel.abandon(access.describe(), access);
        }
    }

    /** One at a time and in ascending order, so that two of these calls cannot deadlock. */
    void lock(String call, BitSet targets, boolean exclusive) {
        observe(
                call,
                targets.cardinality() == 1 ? targets.nextSetBit(0) : Communicator.NO_RANK,
                0,
                () -> targets.stream().forEach(other -> run(call, () -> epochs.lock(call, targets, other, exclusive))));
    }

    void fence() {
        Steps steps = channel.calls.steps(Purpose.FENCE, 0);
        WholeCall.run(member, true, () -> steps.facts(0), () -> fence(steps));
    }

    private void fence(Steps steps) {
        run("fence", epochs::fence);
        try {
            steps.exchange(Collective.BARRIER, null, null, null);
        } catch (CollectiveMismatchException e) {
            member.job.expectCause(); // An exception may have taken the other rank to close().
            throw e;
        }
        VarHandle.fullFence();
    }

    /**
     * Nothing tells whether an exception has brought a rank here. If so, the others are in a fence, which then fails as a
     * mismatch, or wait for it elsewhere, and then it gives up.
     */
    void close() {
        if (member.isClosed()) return;
        Steps steps = channel.calls.steps(Purpose.WINDOW_CLOSE, 0);
        WholeCall.run(member, true, () -> steps.facts(0), () -> close(steps));
    }

    private void close(Steps steps) {
        Runnable giveUp = this::giveUpClosing;
        try {
            if (member.context.failure() != null) return;
            run("close", () -> epochs.unlock("close", epochs.locked()));
            run("close", () -> epochs.flush("close", epochs.everyone()));
            // Not sooner: a death stops the targets, and the flush ends only if that fails the window.
            run("close", () -> {
                closing = true;
                engine.waits().addCycleBreaker(giveUp);
                return origin.newAccess("close").seal();
            });
            Span nothing = Span.of(new byte[1]);
            steps.exchange(Collective.ALL_REDUCE, nothing, nothing, Op.BIT_OR);
        } finally {
            release(giveUp);
            channel.close();
        }
    }

    private void release(Runnable giveUp) {
        engine.enter();
        try {
            engine.waits().removeCycleBreaker(giveUp);
            target.stop();
            // Timers keep the channel for a while, and it must not keep the memory.
            channel.collectives.watchDepartures(_ -> {});
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    private void giveUpClosing() {
        member.job.expectCause();
        channel.failAll(new Failure(
                Failure.Kind.REVOKED,
                member.job.id(),
                "rank " + member.rank + " has given up closing the window, because other ranks wait for it elsewhere;"
                        + " every rank must close a window before it waits for one that is closing it"));
    }

    /** While this rank closes, another may have finished doing so and left. If not, the closing collective finds out. */
    private void fail(Failure cause) {
        if (!closing) channel.failAll(cause);
    }
}
