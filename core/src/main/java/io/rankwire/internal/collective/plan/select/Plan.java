package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one rank carries out one call. It belongs to the thread that may use its {@link Planner}. */
public final class Plan {
    private final Planner planner;
    private final Call call;
    private final int rank;
    private final String algorithm;
    private final boolean inNetwork;
    private @Nullable Schedule schedule;

    Plan(Planner planner, Call call, int rank, String algorithm, boolean inNetwork) {
        this.planner = planner;
        this.call = call;
        this.rank = rank;
        this.algorithm = algorithm;
        this.inNetwork = inNetwork;
    }

    public String algorithm() {
        return algorithm;
    }

    /** Whether the switches carry it out, so that it has no steps. */
    public boolean inNetwork() {
        return inNetwork;
    }

    /** The steps, written on first use. */
    public Schedule schedule() {
        if (schedule == null)
            schedule = inNetwork ? new Schedule(List.of(), 0) : planner.schedule(algorithm, call, rank);
        return schedule;
    }
}
