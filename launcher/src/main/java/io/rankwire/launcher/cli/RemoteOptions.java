package io.rankwire.launcher.cli;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.hosts.Allocation;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.job.RemoteShell;
import io.rankwire.launcher.job.Starter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options for reaching other hosts. */
final class RemoteOptions {
    @Option(names = "--stage", description = "Ships the library and the program to hosts that share no file system.")
    boolean stage;

    @Option(
            names = "--ssh",
            paramLabel = "COMMAND",
            description = "What logs in to a host, as in 'ssh -p 2222'. By default ssh, or the scheduler's own.")
    String ssh = "";

    @Option(
            names = "--java-home",
            paramLabel = "DIR",
            description = "The JDK on other hosts. By default jrun looks for one.")
    String javaHome = "";

    @Option(
            names = "--launch-timeout",
            paramLabel = "TIME",
            converter = TimeConverter.class,
            description = "How long a host may take to answer. By default 30s.")
    Duration launchTimeout = Duration.ofSeconds(30);

    RemoteShell shell(Host host, Optional<Allocation> allocation, Settings settings) {
        Duration hostTimeout = settings.get(JobSettings.HOST_TIMEOUT);
        Starter starter = ssh.isBlank() && allocation.isPresent()
                ? Starter.within(allocation.get(), host, System.getenv(), hostTimeout)
                : Starter.login(List.of((ssh.isBlank() ? "ssh" : ssh.strip()).split("\\s+")), host, hostTimeout);
        return new RemoteShell(starter, javaHome, stage, Library.installed(), launchTimeout, settings);
    }
}
