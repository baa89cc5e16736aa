package io.rankwire.internal.api.rank;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.Status;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.recovery.Agreement;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What all parts of one rank's communicator share: the way into the engine, and the way errors come out. */
public final class Member {
    public final Rank job;
    public final Engine engine;
    public final Agenda agenda;
    public final Messenger messenger;
    public final Context context;
    public final Arguments arguments;
    public final int rank;
    public final int size;

    /** Under the engine's lock. */
    public boolean closed;

    /** By a hash of source and tag, for later receives to share. A status is immutable, so this needs no lock. */
    public final @Nullable Status[] recentStatuses = new Status[16];

    private final @Nullable Runnable hold;

    /** {@code peers} is how many of the context's members calls may name. */
    public Member(Rank job, Context context, int peers) {
        this.job = job;
        this.engine = job.engine;
        this.agenda = engine.agenda();
        this.messenger = job.messenger;
        this.context = context;
        this.arguments = new Arguments(context.name(), peers);
        this.rank = context.memberOf(messenger.rank());
        this.size = context.size();
        hold = job.owner.hold(this);
    }

    /** Under the lock. */
    public void markClosed() {
        closed = true;
        if (hold != null) hold.run();
    }

    /** Takes the engine's lock, unless the communicator is closed. */
    public void enter(String call) {
        engine.enter();
        if (!closed && !agenda.isClosing()) return;
        boolean jobClosed = agenda.isClosing();
        engine.leave();
        engine.halt().check(call + " on " + context.name());
        throw arguments.wrong(call, jobClosed ? "the job is closed" : "the communicator is closed");
    }

    public boolean isClosed() {
        engine.enter();
        try {
            return closed || agenda.isClosing();
        } finally {
            engine.leave();
        }
    }

    /** Runs an agreement, under the lock, and returns the contributions by member. */
    public SortedMap<Integer, ByteBuffer> decide(Agreement agreement) {
        job.agreements.start(agreement);
        engine.await(agreement, Long.MAX_VALUE, true);
        if (!agreement.isDone())
            throw new WaitInterruptedException(
                    agreement.describe() + ": interrupted; the other ranks still count this one");
        Failure failure = agenda.isClosing() ? Failure.JOB_CLOSED : agreement.failure();
        if (failure != null) throw exceptionFor(agreement.describe(), failure);
        return agreement.contributions();
    }

    /** The exception for a failed operation. It tells the launcher of a lost rank, so make it only to throw it. */
    public RuntimeException exceptionFor(String title, Failure failure) {
        String message = titled(title, failure.detail());
        return switch (failure.kind()) {
            case DIED, CLOSED -> rankFailed(title, failure);
            case REVOKED -> revoked(message, failure);
            case MISMATCH -> new CollectiveMismatchException(message);
            case CANCELLED -> new CancellationException(message);
            case MISFIT, OTHER -> new RankwireException(message, failure.cause());
        };
    }

    /** A detail from another member may begin with that member's title for the call, made in its other form. */
    private static String titled(String title, String detail) {
        if (detail.startsWith(title)) return detail;
        String other = title.contains("Async ") ? title.replaceFirst("Async ", " ") : title.replaceFirst(" ", "Async ");
        return title + (detail.startsWith(other) ? detail.substring(other.length()) : ": " + detail);
    }

    private RankFailedException revoked(String message, Failure failure) {
        if (failure.rank() < 0) return new RankFailedException(message);
        job.owner.blame(failure.rank());
        return new RankFailedException(message, context.memberOf(failure.rank()));
    }

    private RankFailedException rankFailed(String title, Failure failure) {
        if (failure.rank() != messenger.rank()) job.owner.blame(failure.rank());
        int lost = context.memberOf(failure.rank());
        String who = "rank " + lost + (lost == failure.rank() ? " " : " (rank " + failure.rank() + " of the job) ");
        return new RankFailedException(title + ": " + who + failure.detail(), lost);
    }
}
