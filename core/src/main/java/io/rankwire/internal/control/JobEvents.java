package io.rankwire.internal.control;

import io.rankwire.internal.status.Snapshot;
import java.util.function.Predicate;

/** What the bootstrap channel pushes to a rank, on a thread of its own. No method blocks. */
public interface JobEvents {
    /** A rank is known to have ended before it closed its job. It may follow {@link #unreachable}. */
    void died(int rank, String cause);

    /** A rank is cut off, and may still run. */
    void unreachable(int rank, String cause);

    /** The job is over, and this rank's calls must throw with this reason. */
    void ended(String reason);

    /** A thread that serves this rank cannot go on, so the rank must fail with this cause. Allocates nothing. */
    void failed(Throwable cause);

    /** This rank is in a cycle of waits, and must give up those that can be. */
    void breakCycle();

    /** A rank closed its job, with this rank's part of the note and the decisions that it gave to {@link Bootstrap#close}. */
    void closed(int rank, byte[] note, byte[] decisions);

    /** What this rank is doing. {@code ours} says which threads could act for it. */
    Snapshot status(Predicate<Thread> ours);
}
