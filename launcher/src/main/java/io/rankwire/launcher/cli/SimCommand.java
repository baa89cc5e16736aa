package io.rankwire.launcher.cli;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.Values;
import io.rankwire.launcher.LaunchException;
import io.rankwire.simulator.internal.replay.Outcome;
import io.rankwire.simulator.internal.replay.Page;
import io.rankwire.simulator.internal.replay.Scenario;
import io.rankwire.simulator.internal.replay.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Replays a collective on a simulated fabric. Nothing is started. */
@Command(
        name = "jrun sim",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Replays a collective's schedules on a simulated InfiniBand fabric, without data.")
final class SimCommand implements Callable<Integer> {
    private static final int MAX_RANKS = 1 << 16;

    @Option(
            names = {"-n", "-np"},
            required = true,
            paramLabel = "RANKS",
            description = "The number of ranks.")
    int ranks;

    @Mixin
    FabricOptions cluster = new FabricOptions();

    @Option(names = "--collective", paramLabel = "NAME", description = "By default allreduce.")
    String collective = "allreduce";

    @Option(
            names = "--bytes",
            paramLabel = "SIZE",
            description = "The size of one rank's whole vector, or of all its blocks together. By default 1M.")
    String size = "1M";

    @Option(names = "--algorithm", paramLabel = "NAME", description = "By default the selector's choice.")
    @Nullable
    String algorithm;

    @Option(names = "--no-topology", description = "Hides the switches from the selector and the algorithms.")
    boolean noTopology;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "For random placement and adaptive routing. By default 1.")
    @Nullable
    String seed;

    @Option(names = "--json", description = "Prints one JSON object.")
    boolean json;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Also writes a page with the links' loads, and time against size for each algorithm.")
    @Nullable
    Path html;

    @Option(
            names = "--survey",
            description =
                    "Compares the selector's choice with the best algorithm, over a grid of calls on up to -n ranks.")
    boolean survey;

    @Option(
            names = "--survey-ranks",
            split = ",",
            paramLabel = "N",
            description = "Surveys these rank counts instead, as in 12,45,96.")
    List<Integer> surveyRanks = List.of();

    @Override
    public Integer call() {
        cluster.check(ranks, MAX_RANKS);
        try {
            for (int count : surveyRanks) cluster.check(count, MAX_RANKS);
            if (!surveyRanks.isEmpty()) Survey.run(surveyRanks, this::scenario, System.out);
            else if (survey) Survey.run(Survey.rankCounts(ranks), this::scenario, System.out);
            else replay();
            return 0;
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw LaunchException.usage(
                    "--html: cannot write " + html + " (" + e.getClass().getSimpleName() + ")");
        }
    }

    private void replay() throws IOException {
        Collective kind = Algorithms.collective(collective);
        long bytes = kind == Collective.BARRIER ? 0 : bytes();
        Scenario scenario = scenario(ranks);
        Outcome outcome = scenario.run(kind, bytes, algorithm);
        System.out.print(json ? outcome.json() : outcome.text());
        if (html != null) Files.writeString(html, Page.of(scenario, outcome));
    }

    private long bytes() {
        try {
            long bytes = Values.bytes(size);
            if (bytes > 1L << 40) throw new IllegalArgumentException("the most is 1T");
            return bytes;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--bytes " + size + ": " + e.getMessage(), e);
        }
    }

    private Scenario scenario(int count) {
        Settings settings = Settings.ofProcess();
        if (noTopology) settings = settings.with(CollectiveSettings.TOPOLOGY, CollectiveSettings.NO_TOPOLOGY);
        String description = cluster.description(settings) + (seed == null ? "" : ",seed=" + seed);
        return new Scenario(
                description, count, cluster.ranksPerHost, cluster.layout == FabricOptions.Layout.RANDOM, settings);
    }
}
