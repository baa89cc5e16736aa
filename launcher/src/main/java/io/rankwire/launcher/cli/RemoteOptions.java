package io.rankwire.launcher.cli;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.hosts.SlurmAllocation;
import io.rankwire.launcher.job.RemoteShell;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Option;

/** The options for reaching other hosts. */
final class RemoteOptions {
    @Option(names = "--stage", description = "Ships the library and the program to hosts that share no file system.")
    boolean stage;

    @Option(
            names = "--ssh",
            paramLabel = "COMMAND",
            description = "What logs in to a host, as in 'ssh -p 2222'. By default ssh, or srun under Slurm.")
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

    RemoteShell shell(Library library, Settings settings) {
        List<String> byDefault = SlurmAllocation.isPresent(System.getenv()) ? List.of() : List.of("ssh");
        List<String> command = ssh.isBlank() ? byDefault : List.of(ssh.strip().split("\\s+"));
        return new RemoteShell(
                command, javaHome, stage, library, launchTimeout, settings.get(JobSettings.HOST_TIMEOUT));
    }
}
