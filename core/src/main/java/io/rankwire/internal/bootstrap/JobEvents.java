package io.rankwire.internal.bootstrap;

/** What the bootstrap channel pushes to a rank, on a thread of its own. No method blocks. */
public interface JobEvents {
    /** A rank's process ended, or was cut off, before it closed its job. */
    void died(int rank, String cause);

    /** A rank closed its job, with the note that it gave to {@link Bootstrap#close}. */
    void closed(int rank, byte[] note);

    /** What this rank is doing, for stall reports: a line for each thread that waits in the library. */
    String status();
}
