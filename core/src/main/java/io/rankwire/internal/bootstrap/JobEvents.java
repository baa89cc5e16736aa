package io.rankwire.internal.bootstrap;

import io.rankwire.internal.status.Snapshot;
import java.util.function.Predicate;

/** What the bootstrap channel pushes to a rank, on a thread of its own. No method blocks. */
public interface JobEvents {
    /** A rank's process ended, or was cut off, before it closed its job. */
    void died(int rank, String cause);

    /** A rank closed its job, with the note that it gave to {@link Bootstrap#close}. */
    void closed(int rank, byte[] note);

    /** What this rank is doing. {@code ours} says which threads could act for it. */
    Snapshot status(Predicate<Thread> ours);
}
