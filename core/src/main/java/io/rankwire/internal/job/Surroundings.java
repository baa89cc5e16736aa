package io.rankwire.internal.job;

import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.progress.SystemScheduler;
import org.jspecify.annotations.Nullable;

/**
 * What a rank runs in.
 *
 * @param threads whether the job's ranks are threads of this JVM
 * @param clock the engine's way of waiting, or null for real time
 */
record Surroundings(
        boolean threads,
        @Nullable Scheduler clock,
        @Nullable Simulation simulation) {
    /** For waiting outside any engine. */
    Scheduler scheduler() {
        return clock != null ? clock : new SystemScheduler(true);
    }
}
