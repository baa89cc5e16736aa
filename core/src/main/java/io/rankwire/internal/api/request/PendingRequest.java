package io.rankwire.internal.api.request;

import io.rankwire.Request;
import io.rankwire.Status;
import io.rankwire.WaitInterruptedException;
import io.rankwire.WaitTimeoutException;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Operation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The waiting that all requests share. */
public abstract sealed class PendingRequest implements Request
        permits TransferRequest, ExchangeRequest, CollectiveRequest, WindowRequest {
    /** A thread that keeps finding other work still comes to a proper wait, with its clock, after so many polls. */
    private static final int MAX_BRIEF_POLLS = 256;

    final Member member;

    /** Changes when it is started again, and once from {@link Operation#UNMADE}. Wait only for the {@link #awaitable} one. */
    public Operation operation;

    private boolean hasFuture;

    /** The thread of the confined arena that it uses, if any. */
    final @Nullable Thread owner;

    PendingRequest(Member member, Operation operation, boolean confined) {
        this.member = member;
        this.operation = operation;
        this.owner = confined ? Thread.currentThread() : null;
        noteStarted();
    }

    private void noteStarted() {
        if (member.job.unawaited != null) member.job.unawaited.put(this, () -> operation);
    }

    /** The program has seen its end, or will by other means. */
    final void noteAwaited() {
        if (member.job.unawaited != null) member.job.unawaited.remove(this);
    }

    /** Settles it for the program. */
    final void collect() {
        noteAwaited();
        settle();
    }

    /** Once it is done, has the owner of confined memory write what was kept aside. Does nothing the second time. */
    abstract void settle();

    /** The status or the exception of an operation that is done and settled. */
    abstract Status outcome();

    /** Its status if it has ended well and leaves nothing to {@link #collect}, or else null. */
    @Nullable
    Status plainOutcome() {
        return null;
    }

    /** Under the lock, once it is done: starts the same call again, or returns false if it cannot. */
    abstract boolean restart();

    /** Under the lock: its operation, which is made now if it has none so far. */
    final Operation awaitable() {
        if (isUnmade()) member.messenger.expandReceives();
        return operation;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isUnmade() {
        return operation == Operation.UNMADE;
    }

    /** Under the lock: gives a light receive some microseconds to end as it is. */
    private void spinWhileUnmade() {
        int polls = 0;
        while (isUnmade() && polls < MAX_BRIEF_POLLS && member.engine.awaitWorkBriefly()) polls++;
    }

    /** A future may still read the last outcome. */
    final boolean startAgain() {
        if (hasFuture) return false;
        member.enter("start");
        try {
            boolean restarted = restart();
            if (restarted) noteStarted();
            return restarted;
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    final void awaitBriefly() {
        if (operation.isDone()) return;
        member.engine.enter();
        try {
            if (isUnmade()) spinWhileUnmade();
            else member.engine.awaitBriefly(operation);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    final Status awaitUninterruptibly() {
        member.engine.enter();
        try {
            member.engine.await(awaitable(), Long.MAX_VALUE, false);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
        return await();
    }

    @Override
    public final Status await() {
        return await(Long.MAX_VALUE);
    }

    @Override
    public final Status await(Duration timeout) {
        return await(Requests.nanosOf(timeout));
    }

    private Status await(long timeoutNs) {
        checkThread();
        if (!operation.isDone()) {
            Engine engine = member.engine;
            engine.enter();
            try {
                spinWhileUnmade();
                engine.await(awaitable(), timeoutNs, true);
                if (!operation.isDone()) throw gaveUp(engine, operation, timeoutNs);
            } catch (Error e) {
                throw engine.fail(e);
            } finally {
                engine.leave();
            }
        }
        collect();
        return outcome();
    }

    @Override
    public final boolean isDone() {
        checkThread();
        if (!operation.isDone()) {
            Engine engine = member.engine;
            engine.enter();
            try {
                boolean worked = engine.poll();
                if (!operation.isDone()) engine.waits().missed(awaitable());
                if (!worked && !operation.isDone()) engine.giveWay();
            } catch (Error e) {
                throw engine.fail(e);
            } finally {
                engine.leave();
            }
            if (!operation.isDone()) return engine.halt().isSet();
        }
        collect();
        return true;
    }

    @Override
    public final CompletableFuture<Status> toFuture() {
        if (owner != null) {
            throw new IllegalStateException("toFuture: the memory is in a confined arena, which only its own thread may"
                    + " touch; call await(), or use Arena.ofShared() or Job.allocate");
        }
        hasFuture = true;
        noteAwaited();
        var future = new CompletableFuture<Status>();
        Engine engine = member.engine;
        engine.enter();
        boolean done;
        try {
            done = awaitable().isDone();
            if (!done && engine.halt().isSet()) {
                future.completeExceptionally(engine.halt().exception(operation.title()));
            } else if (!done) {
                engine.waits().addFuture(operation);
                operation.addListener(
                        _ -> Thread.ofVirtual().name("rankwire-future").start(() -> complete(future)));
            }
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
        if (done) complete(future);
        else engine.summonBackground();
        return future;
    }

    final void checkThread() {
        if (owner != null && !owner.equals(Thread.currentThread())) {
            throw new WrongThreadException(
                    "the request's memory is in an arena that is confined to " + owner.getName());
        }
    }

    /** Under the lock, after a wait that ended early. */
    static RuntimeException gaveUp(Engine engine, Operation operation, long timeoutNs) {
        engine.waits().missed(operation);
        if (Thread.currentThread().isInterrupted()) {
            return new WaitInterruptedException(operation.describe() + ": interrupted; the request is still pending");
        }
        return new WaitTimeoutException(operation.describe() + ": not done after " + timeoutNs / 1_000_000
                + " ms; the request is still pending");
    }

    private void complete(CompletableFuture<Status> future) {
        try {
            future.complete(outcome());
        } catch (RuntimeException e) {
            future.completeExceptionally(e);
        }
    }
}
