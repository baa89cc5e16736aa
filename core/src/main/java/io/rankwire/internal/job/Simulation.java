package io.rankwire.internal.job;

import io.rankwire.internal.bootstrap.Bootstrap;
import io.rankwire.internal.collective.Switches;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Topology;
import io.rankwire.spi.TransportProvider;
import java.util.List;
import java.util.function.Function;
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
    private static volatile @Nullable Function<Settings, RankJob> host;

    /** From now on this JVM holds many ranks, and {@code joiner} gives the job of whichever calls. */
    public static void hostRanks(Function<Settings, RankJob> joiner) {
        host = joiner;
    }

    public static boolean hostsRanks() {
        return host != null;
    }

    /** The calling rank's job, or null if this JVM is no simulator. */
    static @Nullable RankJob hostedJob(Settings settings) {
        Function<Settings, RankJob> joiner = host;
        return joiner == null ? null : joiner.apply(settings);
    }

    /** All ranks call this together. */
    public RankJob join(Bootstrap bootstrap, Settings settings) {
        return new RankJob(bootstrap, settings, List.of(transport), false, scheduler, this);
    }
}
