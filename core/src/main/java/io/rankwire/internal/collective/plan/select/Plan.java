package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** How one rank carries out one call. It belongs to the thread that may use its {@link Planner}. */
public final class Plan {
    private final Planner planner;
    private final Call call;
    private final int rank;
    private final String algorithm;
    private final @Nullable Offload offload;
    private final boolean forced;
    private @Nullable Schedule schedule;

    Plan(Planner planner, Call call, int rank, String algorithm, @Nullable Offload offload, boolean forced) {
        this.planner = planner;
        this.call = call;
        this.rank = rank;
        this.algorithm = algorithm;
        this.offload = offload;
        this.forced = forced;
    }

    public String algorithm() {
        return algorithm;
    }

    /** Whether the algorithm was asked for by name. */
    public boolean forced() {
        return forced;
    }

    /** Whether the engine should do without messages, by the {@link Offload} that {@link #algorithm} names. */
    public boolean direct() {
        return offload != null;
    }

    /** Whether that offload is the switches', and not shared memory. */
    public boolean inNetwork() {
        return offload instanceof InNetwork;
    }

    /** The steps, written on first use. For a direct plan they are a stand-in that combines in the same order. */
    public Schedule schedule() {
        if (schedule == null) {
            schedule = offload == null ? planner.schedule(algorithm, call, rank) : planner.standIn(offload, call, rank);
        }
        return schedule;
    }
}
