package io.rankwire.testkit;

import io.rankwire.Communicator;
import io.rankwire.internal.job.ThreadJob;

/** Faults for the ranks of a {@link RankTest}. */
public final class Ranks {
    private Ranks() {}

    /**
     * Ends the calling rank here, as if its process had been killed, without failing the test. The other ranks get {@link
     * io.rankwire.RankFailedException}. It never returns, but throws an {@link Error} that unwinds the rank's thread.
     *
     * @param comm any communicator of the rank
     */
    public static void kill(Communicator comm) {
        ThreadJob.kill(comm.job());
    }
}
