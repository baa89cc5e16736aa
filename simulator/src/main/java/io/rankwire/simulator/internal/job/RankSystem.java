package io.rankwire.simulator.internal.job;

/** What a simulated rank's classes call in place of {@link System}. */
public final class RankSystem {
    private RankSystem() {}

    /** Status 0 ends the calling rank alone, and any other the job. */
    public static void exit(int status) {
        SimulatedRank rank = SimulatedRank.CURRENT.get();
        if (rank == null) System.exit(status);
        else rank.exit(status);
    }

    /** Virtual time. */
    public static long nanoTime() {
        SimulatedRank rank = SimulatedRank.CURRENT.get();
        return rank == null ? System.nanoTime() : rank.nanoTime();
    }
}
