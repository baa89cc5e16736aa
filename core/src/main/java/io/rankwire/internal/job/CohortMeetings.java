package io.rankwire.internal.job;

import io.rankwire.Bridge;
import io.rankwire.Communicator;
import io.rankwire.Port;
import io.rankwire.internal.api.comm.Recovery;
import io.rankwire.internal.api.rank.Meetings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes the calls of one cohort's communicators to their protocols. */
record CohortMeetings(RankJob job, Cohort cohort) implements Meetings {
    @Override
    public Communicator repair(Communicator comm, long timeoutNs) {
        return new Growth(begin(Recovery.Call.REPAIR, comm, timeoutNs)).run();
    }

    @Override
    public Communicator grow(Communicator comm, long timeoutNs) {
        return new Growth(begin(Recovery.Call.GROW, comm, timeoutNs)).run();
    }

    @Override
    public Bridge accept(Communicator comm, @Nullable Port port, int root, long timeoutNs) {
        return new Connecting(begin(Recovery.Call.ACCEPT, comm, timeoutNs), root).accept(port);
    }

    @Override
    public Bridge connect(Communicator comm, @Nullable String name, int root, long timeoutNs) {
        return new Connecting(begin(Recovery.Call.CONNECT, comm, timeoutNs), root).connect(name);
    }

    @Override
    public Bridge spawn(Communicator comm, @Nullable List<List<String>> programs, int root, long timeoutNs) {
        return new Connecting(begin(Recovery.Call.SPAWN, comm, timeoutNs), root).spawn(programs);
    }

    private MeetingCall begin(Recovery.Call kind, Communicator comm, long timeoutNs) {
        return new MeetingCall(
                job, cohort, comm, kind, timeoutNs, job.doorway().scheduler.nanoTime());
    }
}
