package io.rankwire.internal.progress;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A thread that waits in the library and has let go of the lock at least once. Reused. */
@SuppressWarnings("NullAway.Init") // Waiters.join() sets the fields.
final class Waiter implements Operation.Listener {
    private final Scheduler scheduler;
    Thread thread;
    Operation operation;
    long sinceNs;
    boolean timed;

    /** While there is an observer: whom it was last seen to wait for, and when. */
    @Nullable
    BitSet awaited;

    long sampledNs;

    @Nullable
    Waiter next;

    @Nullable
    Waiter previous;

    Waiter(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    @Override
    public void onDone(Operation done) {
        scheduler.unpark(thread);
    }
}
