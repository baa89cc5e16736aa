package io.rankwire.internal.control;

/** A rank's place in its job, as it knows it before the first exchange. A newcomer has the rank -1. */
record Seat(int rank, int size, String hostName, boolean singleMachine, Origin origin) {
    /** How the rank came to its job. */
    enum Origin {
        /** Its process is the job's, and its link leads to a {@code jrun} agent. */
        JRUN,
        /** Its process is the job's, and its link leads to a coordinator in rank 0. */
        RANK_ZERO,
        /** Its process is someone else's, and must outlive whatever happens to the job. */
        TOKEN,
        /** It is in a job already, or on its way into one, and meets others at a {@link Venue}. */
        MEETING
    }

    boolean launched() {
        return origin == Origin.JRUN;
    }
}
