package io.rankwire.internal.transport.shm;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a burst of frames share one fence.
 *
 * <p>A writer must fence between publishing a frame and looking whether its reader sleeps, or each may miss the other. Within
 * a burst it looks without a fence, which misses only a reader that falls asleep at that very moment. The rank's next poll
 * fences and looks again, and the background thread makes that poll if the program does not.
 */
final class Fences {
    private final boolean oversubscribed;
    private final List<RingWriter> owing;

    /** Counts the polls. A burst is the frames on one ring between two of them. */
    long polls;

    /** Whether a thread of this rank sleeps on the transport. Asking it for a poll would cost more than all the fences. */
    boolean armed;

    /** Where ranks are {@code oversubscribed} their readers sleep often, so no fence is put off. */
    Fences(int ranks, boolean oversubscribed) {
        owing = new ArrayList<>(ranks); // So that a send allocates nothing.
        this.oversubscribed = oversubscribed;
    }

    /** Puts a writer's fences off until {@link #settle}, or returns false. */
    boolean defer(RingWriter writer) {
        return !oversubscribed && !armed && owing.add(writer);
    }

    boolean areOwed() {
        return !owing.isEmpty();
    }

    void settle() {
        if (owing.isEmpty()) return;
        VarHandle.fullFence();
        while (!owing.isEmpty()) owing.removeLast().afterFence();
    }
}
