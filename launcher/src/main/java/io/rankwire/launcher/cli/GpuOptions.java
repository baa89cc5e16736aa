package io.rankwire.launcher.cli;

import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.agent.Binding;
import io.rankwire.launcher.agent.GpuShare;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that deals out GPUs, and what it rules out. */
final class GpuOptions {
    private static final int MAX_PER_RANK = 1024;

    @Option(
            names = "--gpus-per-rank",
            paramLabel = "N",
            description = "Gives each rank N of its host's visible GPUs, and the cores near them.")
    @Nullable
    Integer perRank;

    /** {@code environment} has the job's variables. */
    GpuShare share(PlacementOptions placement, SharingOptions sharing, Map<String, String> environment) {
        if (perRank == null) return GpuShare.NONE;
        String option = "--gpus-per-rank " + perRank + ": ";
        if (perRank < 1 || perRank > MAX_PER_RANK)
            throw LaunchException.usage(option + "expected a number from 1 to " + MAX_PER_RANK);
        if (sharing.ranksPerJvm() != 1) {
            throw LaunchException.usage(option + "ranks that share a JVM see the same GPUs; leave out --ranks-per-jvm,"
                    + " or let each rank pick its own with Gpu.open(job)");
        }
        if (environment.getOrDefault("CUDA_VISIBLE_DEVICES", "").contains("{"))
            throw LaunchException.usage(
                    option + "-x CUDA_VISIBLE_DEVICES deals them out too; give only one of the two");
        boolean alternates = placement.binding().spreadOver() != Binding.Level.NONE;
        return new GpuShare(perRank, placement.oversubscribe, placement.bindTo != Binding.Level.NONE && !alternates);
    }
}
