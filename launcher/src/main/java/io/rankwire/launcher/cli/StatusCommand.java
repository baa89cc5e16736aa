package io.rankwire.launcher.cli;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Beacon;
import io.rankwire.internal.settings.Endpoint;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.launcher.LaunchException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows a live job. */
@Command(
        name = "jrun status",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Shows where each rank of one of your running jobs is, and for whom it waits.")
final class StatusCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "The process id of its jrun or its coordinator, if you have several on this host.")
    @Nullable
    Long job;

    @Option(
            names = "--coordinator",
            paramLabel = "HOST:PORT",
            description = "The job that met there; by default RANKWIRE_COORDINATOR. Set its secret as for a rank.")
    @Nullable
    String coordinator;

    @Override
    public Integer call() {
        if (job != null && coordinator != null) throw LaunchException.usage("give a job or --coordinator, not both");
        Settings settings = Settings.ofProcess();
        if (coordinator != null) settings = settings.with(JobSettings.COORDINATOR, coordinator);
        try {
            Optional<Endpoint> address = job == null ? settings.find(JobSettings.COORDINATOR) : Optional.empty();
            Beacon chosen = address.isPresent() ? Beacon.at(address.get(), settings) : chooseLocal(job, "jrun status");
            String report = chosen.ask();
            if (address.isEmpty()) System.out.println("job " + chosen.number() + ": " + chosen.description());
            System.out.print(report);
            return 0;
        } catch (IllegalArgumentException | RankwireException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()).replaceFirst("^join: ", ""));
        } catch (IOException e) {
            throw new LaunchException(LaunchException.FAILURE, "no job answers: " + e.getMessage());
        }
    }

    /** The job that {@code --join} names: by its number on this host, or by its coordinator's address. */
    static Beacon find(String job) {
        try {
            if (job.matches("\\d{1,18}")) return chooseLocal(Long.valueOf(job), "jrun --join");
            if (!job.contains(":"))
                throw LaunchException.usage(
                        "--join " + job + ": expected a job's number, as jrun status shows it, or HOST:PORT");
            return Beacon.at(JobSettings.COORDINATOR.parse(job), Settings.ofProcess());
        } catch (IOException | IllegalArgumentException | RankwireException e) {
            throw LaunchException.usage(
                    "--join " + job + ": " + String.valueOf(e.getMessage()).replaceFirst("^join: ", ""));
        }
    }

    private static Beacon chooseLocal(@Nullable Long job, String command) {
        List<Beacon> all = Beacon.find();
        List<Beacon> chosen = all.stream()
                .filter(found -> job == null || found.number() == job)
                .toList();
        if (chosen.size() == 1) return chosen.getFirst();
        if (all.isEmpty()) {
            throw new LaunchException(
                    LaunchException.FAILURE,
                    "no job of yours runs on this host; ask where jrun or rank 0 runs, or give --coordinator");
        }
        throw new LaunchException(
                LaunchException.FAILURE,
                (chosen.isEmpty() ? "no job " + job : "several jobs run")
                        + "; name one of these, as in " + command + " "
                        + all.getFirst().number() + ":"
                        + all.stream()
                                .map(found -> "\n  " + found.number() + "  " + found.description())
                                .collect(Collectors.joining()));
    }
}
