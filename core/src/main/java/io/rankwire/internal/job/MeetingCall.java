package io.rankwire.internal.job;

import io.rankwire.Communicator;
import io.rankwire.internal.api.comm.Recovery;

/** One rank's call that meets other processes: what it is, on which communicator, and how long it may wait for them. */
record MeetingCall(RankJob job, Cohort cohort, Communicator comm, Recovery.Call kind, long timeoutNs, long startNs) {
    Recovery recovery() {
        return Recovery.of(comm);
    }

    long leftNs() {
        return timeoutNs - (job.doorway().scheduler.nanoTime() - startNs);
    }

    long timeoutMs() {
        return timeoutNs / 1_000_000;
    }

    /** How its errors begin. */
    String title() {
        return kind.method() + " on " + recovery().name();
    }
}
