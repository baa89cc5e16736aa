package io.rankwire.internal.job;

import io.rankwire.internal.control.JobEvents;
import io.rankwire.internal.status.Snapshot;
import java.util.function.Predicate;

/** The news from whatever started a process that came late. The ends of the job's first ranks are none of its business. */
record LateEvents(RankJob job) implements JobEvents {
    @Override
    public void died(int rank, String cause) {}

    @Override
    public void unreachable(int rank, String cause) {}

    @Override
    public void closed(int rank, byte[] note, byte[] decisions) {}

    @Override
    public void breakCycle() {}

    @Override
    public void ended(String reason) {
        job.end(reason);
    }

    @Override
    public void failed(Throwable cause) {
        job.worldCohort().engine.failed(cause);
    }

    @Override
    public Snapshot status(Predicate<Thread> ours) {
        return job.status(null, ours);
    }
}
