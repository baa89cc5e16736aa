package io.rankwire.internal.job;

import io.rankwire.internal.collective.exec.Switches;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Topology;
import io.rankwire.spi.TransportProvider;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a simulator puts in place of one rank's real surroundings.
 *
 * @param switches null unless they reduce
 */
public record Simulation(
        TransportProvider transport,
        Scheduler scheduler,
        Topology topology,
        HostSpeed speed,
        @Nullable Switches switches) {
    /** All ranks call this together. */
    public RankJob join(Bootstrap bootstrap, Settings settings) {
        return new RankJob(bootstrap, settings, List.of(transport), new Surroundings(false, scheduler, this));
    }
}
