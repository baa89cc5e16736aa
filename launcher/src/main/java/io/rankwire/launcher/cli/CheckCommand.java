package io.rankwire.launcher.cli;

import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.check.Findings;
import io.rankwire.launcher.check.HtmlReport;
import io.rankwire.launcher.check.Inspection;
import io.rankwire.launcher.check.TextReport;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.hosts.Placement;
import io.rankwire.launcher.job.Supervisor.Site;
import io.rankwire.launcher.program.JavaCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Tries a cluster as a job would use it. */
@Command(
        name = "jrun check",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Shows each host's JDK, limits and transports, measures the links between hosts, and gives the"
                + " remedy for each problem.%n",
        footer = "%nThe exit status is 0 if it finds no problem, and 1 if it does.")
final class CheckCommand implements Callable<Integer> {
    private static final Duration FOR_A_STEP = Duration.ofSeconds(60);

    @Option(names = "--html", paramLabel = "FILE", description = "Also writes a page with the matrix of links.")
    @Nullable
    Path html;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "The most partners for each host. By default 63, which is every pair of 64 hosts.")
    int rounds = 63;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    RankOptions rankOptions = new RankOptions();

    @Mixin
    RemoteOptions remote = new RemoteOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (rounds < 1) throw LaunchException.usage("--rounds " + rounds + ": expected a number from 1");
        List<Host> hosts = placement.place(OptionalInt.empty()).stream()
                .map(Placement::host)
                .toList();
        if (placement.dryRun) {
            hosts.forEach(host -> System.out.println(host.name()));
            return 0;
        }
        writePage(""); // So that a wrong name does not show only after the wait.
        var findings = new Findings(Inspection.of(hosts, this::prepare, rounds, FOR_A_STEP.plus(remote.launchTimeout)));
        System.out.print(TextReport.of(findings));
        writePage(HtmlReport.of(findings));
        return findings.isClean() ? 0 : LaunchException.FAILURE;
    }

    private List<Site> prepare(List<Host> hosts, Class<?> main, List<String> arguments) throws IOException {
        var launch = new Launch();
        launch.placement = placement;
        launch.rankOptions = rankOptions;
        launch.remote = remote;
        String jar = Library.installed().agentJars().getLast().toString();
        return launch.oneRankOnEach(
                hosts, new JavaCommand(List.of(), jar, "", JavaCommand.Mode.CLASS, main.getName(), arguments));
    }

    private void writePage(String page) {
        try {
            if (html != null) Files.writeString(html, page);
        } catch (IOException e) {
            throw LaunchException.usage("cannot write --html " + html + ": " + e);
        }
    }
}
