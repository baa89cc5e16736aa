package io.rankwire.launcher.cli;

import io.rankwire.internal.control.RankMain;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.program.Program;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe a simulated cluster, for {@code jrun sim} and for a job under {@code --transports sim}. */
final class FabricOptions {
    enum Layout {
        PACKED,
        RANDOM
    }

    @Option(
            names = "--fabric",
            paramLabel = "SPEC",
            description =
                    "The simulated network: crossbar, fat-tree or dragonfly, as in fat-tree,hosts=256,leaf=16,oversubscription=4,link=NDR.")
    @Nullable
    String fabric;

    @Option(
            names = "--placement",
            paramLabel = "HOW",
            description = "Which simulated hosts the job gets: packed (the default) or random.")
    Layout layout = Layout.PACKED;

    @Option(names = "--ranks-per-host", paramLabel = "N", description = "Ranks on each simulated host. By default 1.")
    int ranksPerHost = 1;

    boolean isGiven() {
        return fabric != null || layout != Layout.PACKED || ranksPerHost != 1;
    }

    String description(Settings settings) {
        return fabric != null ? fabric : settings.get(RdmaSettings.FABRIC);
    }

    void check(int ranks, int mostRanks) {
        if (ranks < 1 || ranks > mostRanks)
            throw LaunchException.usage("-n " + ranks + ": this simulation takes 1 to " + mostRanks + " ranks");
        if (ranksPerHost < 1 || ranksPerHost > 1024)
            throw LaunchException.usage("--ranks-per-host " + ranksPerHost + ": expected a number from 1 to 1024");
    }

    /** The program of the one JVM that holds all ranks. A wrong fabric is refused here, before anything starts. */
    Program host(Program program, int ranks, boolean tagOutput, Settings settings) {
        check(ranks, ThreadBootstrap.MAX_RANKS);
        if (program.modular())
            throw LaunchException.usage("a simulated job runs from the class path; use -cp in place of -p and -m");
        try {
            var _ = new Fabric(FabricSpec.parse(description(settings), Math.ceilDiv(ranks, ranksPerHost)));
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
        List<String> launch = new ArrayList<>(program.launch());
        launch.addAll(
                launch.indexOf(RankMain.class.getName()) + 1,
                List.of(
                        "io.rankwire.simulator.internal.job.SimulatedJob",
                        description(settings),
                        "" + ranks,
                        "" + ranksPerHost,
                        "" + (layout == Layout.RANDOM),
                        "" + tagOutput));
        return new Program(program.jvmOptions(), launch, false, program.paths());
    }
}
