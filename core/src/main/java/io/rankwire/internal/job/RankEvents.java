package io.rankwire.internal.job;

import io.rankwire.internal.control.JobEvents;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.protocol.lifecycle.Departures;
import io.rankwire.internal.status.Snapshot;
import java.util.function.Predicate;

/** Brings the news of a cohort's launcher or coordinator to a rank, from any thread. */
final class RankEvents implements JobEvents {
    private final RankJob job;
    private final Cohort cohort;
    private final Engine engine;
    private final Departures departures;

    RankEvents(RankJob job, Cohort cohort, Departures departures) {
        this.job = job;
        this.cohort = cohort;
        this.engine = cohort.engine;
        this.departures = departures;
    }

    @Override
    public void died(int rank, String cause) {
        engine.post(() -> departures.onDied(rank, cause), true);
    }

    @Override
    public void unreachable(int rank, String cause) {
        engine.post(() -> departures.onLostToLauncher(rank, cause), true);
    }

    @Override
    public void closed(int rank, byte[] note, byte[] decisions) {
        engine.post(() -> departures.onClosed(rank, note, decisions), false);
    }

    @Override
    public void ended(String reason) {
        engine.ended(reason);
        if (cohort.isFirst()) job.end(reason);
    }

    @Override
    public void failed(Throwable cause) {
        engine.failed(cause);
    }

    @Override
    public void breakCycle() {
        engine.post(engine.waits()::breakCycle, true);
    }

    @Override
    public Snapshot status(Predicate<Thread> ours) {
        return job.status(cohort, ours);
    }
}
