package io.rankwire.internal.progress;

import io.rankwire.RankwireException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The end of an engine that must not run again: the job is over, or an error has left a frame or a queue half made. Any
 * thread may call it.
 *
 * <p>The thread that meets an error may have neither heap nor stack left, so it only sets {@link #cause}. The
 * background thread does the rest: it shuts peers out of this rank's memory, lets the waiting calls throw, and reports
 * the cause as soon as the heap allows.
 */
public final class Halt {
    /** How long a call waits for the peers to be shut out before it throws. */
    private static final long PATIENCE_NS = 15_000_000_000L;

    private static final long NAP_NS = 1_000_000;

    /** That the job is over, which its launcher knows already. */
    static final class JobOver extends Exception {
        private static final long serialVersionUID = 1;

        JobOver(String reason) {
            super(reason, null, false, false);
        }
    }

    volatile @Nullable Throwable cause;

    /** Set by a halt, and also when the engine begins to close. */
    volatile boolean closing;

    /** Whether a call has thrown because of it. */
    volatile boolean shown;

    /** Whether no peer or device can reach the memory of a pending call any more. */
    volatile boolean sealed;

    private volatile boolean reported;
    private Consumer<Throwable> reporter = _ -> {};

    Halt() {}

    public boolean isSet() {
        return cause != null;
    }

    /** The first cause stands. Allocates nothing, and calls nothing. */
    public void set(Throwable error) {
        if (cause == null) cause = error;
        closing = true;
    }

    /** Throws if the engine has halted. */
    public void check(String call) {
        if (cause != null) throw exception(call);
    }

    /** Throws if the engine has halted and no call has said so. */
    public void checkWasShown(String call) {
        if (!shown) check(call);
    }

    void reportTo(Consumer<Throwable> listener) {
        reporter = listener;
    }

    synchronized void report() {
        Throwable error = cause;
        if (reported || error == null || error instanceof JobOver) return;
        reporter.accept(error);
        reported = true;
    }

    /** A caller's memory may be freed as soon as it has left. */
    void awaitSeal(Scheduler scheduler) {
        long startNs = scheduler.nanoTime();
        while (!sealed && scheduler.nanoTime() - startNs < PATIENCE_NS) scheduler.park(NAP_NS);
    }

    public Failure failure() {
        Throwable error = cause;
        return error instanceof JobOver
                ? new Failure(Failure.Kind.OTHER, -1, String.valueOf(error.getMessage()))
                : new Failure(
                        Failure.Kind.OTHER, -1, "this rank has failed, with " + error + " inside Rankwire", error);
    }

    /** What a call throws once the engine has halted. */
    public RankwireException exception(String call) {
        Failure failure = failure();
        var exception = new RankwireException(call + ": " + failure.detail(), failure.cause());
        shown = true;
        return exception;
    }
}
