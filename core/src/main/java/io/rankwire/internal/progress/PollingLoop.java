package io.rankwire.internal.progress;

import org.jspecify.annotations.Nullable;

/** A run of polls and timed waits that all missed, while the rank finished nothing and sent nothing. */
@SuppressWarnings("NullAway.Init") // missed() sets the thread with the operation.
final class PollingLoop {
    /** It is over once the next poll is this late, on top of twice the last pause. */
    private static final long SLACK_NS = 2_000_000_000;

    /** What was polled last, or null if there is no such run. */
    @Nullable
    Operation operation;

    Thread thread;
    long sinceNs;
    private long lastNs;
    private long pauseNs;
    private long progress;

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a collector's barrier.
    void missed(Operation polled, long nowNs) {
        if (operation == null) sinceNs = lastNs = nowNs;
        if (operation != polled) operation = polled;
        if (thread != Thread.currentThread()) thread = Thread.currentThread();
        pauseNs = Math.max(pauseNs / 2, nowNs - lastNs);
        lastNs = nowNs;
    }

    /** Ends the run if a number that counts the rank's progress has changed. */
    void check(long currentProgress) {
        if (currentProgress != progress) operation = null;
        progress = currentProgress;
    }

    boolean isRunning(long nowNs) {
        return operation != null && nowNs - lastNs < SLACK_NS + 2 * pauseNs;
    }
}
