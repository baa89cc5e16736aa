package io.rankwire.internal.api;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Failure;
import io.rankwire.internal.recovery.Ballot;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.concurrent.CancellationException;

/** What all parts of one rank's communicator share: the way into the engine, and the way errors come out. */
final class Member {
    final RankJob job;
    final Engine engine;
    final Context context;
    final Arguments arguments;
    final int rank;
    final int size;

    /** Under the engine's lock. */
    boolean closed;

    /** {@code peers} is how many of the context's members calls may name. */
    Member(RankJob job, Context context, int peers) {
        this.job = job;
        this.engine = job.engine();
        this.context = context;
        this.arguments = new Arguments(context.name(), peers);
        this.rank = context.memberOf(engine.rank());
        this.size = context.size();
    }

    /** Takes the engine's lock, unless the communicator is closed. */
    void enter(String call) {
        engine.enter();
        if (!closed && !engine.isClosing()) return;
        boolean jobClosed = engine.isClosing();
        engine.leave();
        engine.checkRunning(call + " on " + context.name());
        throw arguments.wrong(call, jobClosed ? "the job is closed" : "the communicator is closed");
    }

    boolean isClosed() {
        engine.enter();
        try {
            return closed || engine.isClosing();
        } finally {
            engine.leave();
        }
    }

    /** Runs a ballot, under the lock, and returns the contributions by member. */
    SortedMap<Integer, ByteBuffer> decide(Ballot ballot) {
        job.ballots().start(ballot);
        engine.await(ballot, Long.MAX_VALUE, true);
        if (!ballot.isDone())
            throw new WaitInterruptedException(
                    ballot.describe() + ": interrupted; the other ranks still count this one");
        Failure failure = engine.isClosing() ? Failure.JOB_CLOSED : ballot.failure();
        if (failure != null) throw exceptionFor(ballot.describe(), failure);
        return ballot.contributions();
    }

    /** The exception for a failed operation. It tells the launcher of a lost rank, so make it only to throw it. */
    RuntimeException exceptionFor(String title, Failure failure) {
        String message = failure.detail().startsWith(title) ? failure.detail() : title + ": " + failure.detail();
        return switch (failure.kind()) {
            case DIED, CLOSED -> rankFailed(title, failure);
            case REVOKED -> revoked(message, failure);
            case MISMATCH -> new CollectiveMismatchException(message);
            case CANCELLED -> new CancellationException(message);
            case MISFIT, OTHER -> new RankwireException(message, failure.cause());
        };
    }

    private RankFailedException revoked(String message, Failure failure) {
        if (failure.rank() < 0) return new RankFailedException(message);
        job.blame(failure.rank());
        return new RankFailedException(message, context.memberOf(failure.rank()));
    }

    private RankFailedException rankFailed(String title, Failure failure) {
        if (failure.rank() != engine.rank()) job.blame(failure.rank());
        int lost = context.memberOf(failure.rank());
        String who = "rank " + lost + (lost == failure.rank() ? " " : " (rank " + failure.rank() + " of the job) ");
        return new RankFailedException(title + ": " + who + failure.detail(), lost);
    }
}
