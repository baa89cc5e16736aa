package io.rankwire.launcher.cli;

import io.rankwire.internal.control.Machine;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportFilter;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.launcher.Api;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.hosts.Placement;
import io.rankwire.launcher.job.AgentHandle;
import io.rankwire.launcher.job.JobOutput;
import io.rankwire.launcher.job.LocalAgent;
import io.rankwire.launcher.job.Recordings;
import io.rankwire.launcher.job.RemoteAgent;
import io.rankwire.launcher.job.Supervisor;
import io.rankwire.launcher.job.Supervisor.Site;
import io.rankwire.launcher.program.JavaCommand;
import io.rankwire.launcher.program.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All the options of a subcommand that starts a job, and the starting of it. */
final class Launch {
    enum OnFailure {
        ABORT,
        CONTINUE
    }

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    SharingOptions sharing = new SharingOptions();

    @Mixin
    RankOptions rankOptions = new RankOptions();

    @Mixin
    RemoteOptions remote = new RemoteOptions();

    @Mixin
    FabricOptions simulated = new FabricOptions();

    @Option(
            names = "--api",
            paramLabel = "NAME",
            description = "The dialect of the mpi package: openmpi (the default) or mpj.")
    Api api = Api.OPENMPI;

    @Option(names = "--tag-output", description = "Starts each line of output with its rank.")
    boolean tagOutput;

    @Option(
            names = "--output-dir",
            paramLabel = "DIR",
            description = "Writes output to rank-N.out and rank-N.err there, and not to the terminal.")
    @Nullable
    Path outputDir;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = TimeConverter.class,
            description = "Ends the job after this long, as in 90s or 2h, and says where each rank was.")
    @Nullable
    Duration timeout;

    @Option(
            names = "--grace",
            paramLabel = "TIME",
            converter = TimeConverter.class,
            description = "How long shutdown hooks get when the job is ended. By default 3s.")
    Duration grace = Duration.ofSeconds(3);

    @Option(
            names = "--on-failure",
            paramLabel = "WHAT",
            description = "When a rank fails: abort the job (the default), or continue without it.")
    OnFailure onFailure = OnFailure.ABORT;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Writes a timeline of all ranks' calls, which Perfetto opens.")
    @Nullable
    Path trace;

    @Option(
            names = "--stats",
            description = "Ends with the time per call, the bytes per lane, and the ranks that others waited for.")
    boolean stats;

    /** Runs a job and returns its exit status. A dry run needs no program, so it is asked for only after that. */
    int run(Supplier<JavaCommand> javaCommand, OptionalInt defaultRanks) throws IOException, InterruptedException {
        if (timeout != null && timeout.isZero()) throw LaunchException.usage("--timeout: expected a time above 0");
        List<Placement> placements = placement.place(defaultRanks);
        int size = placements.stream().mapToInt(host -> host.ranks().size()).sum();
        if (placement.dryRun) {
            print(placements, size);
            return 0;
        }
        JavaCommand command = javaCommand.get();
        Map<String, String> environment = rankOptions.environment();
        if (trace != null) environment.put(JobSettings.SEND_TRACE.variable(), "true");
        if (stats) environment.put(JobSettings.SEND_TOTALS.variable(), "true");
        Settings settings = RankOptions.checkedSettings(environment, command.options());
        Program program = Program.prepare(command, Library.installed(), api, size, remote.stage);
        sharing.check(program.modular(), isSimulated(settings));
        if (isSimulated(settings)) {
            if (placements.size() > 1
                    || !placement.isLocal(placements.getFirst().host())) {
                throw LaunchException.usage(
                        "a simulated job runs on this machine alone; describe its hosts with --fabric");
            }
            if (onFailure == OnFailure.CONTINUE)
                throw LaunchException.usage(
                        "a simulated job ends at its first failure, so it cannot take --on-failure continue");
            if (trace != null || stats)
                throw LaunchException.usage(
                        "a simulated job ends with a report of its own, and cannot take --trace or --stats");
            program = simulated.host(program, size, tagOutput, settings);
            placements = List.of(new Placement(placements.getFirst().host(), List.of(0)));
            size = 1;
            tagOutput = false;
        }
        Order.Job job = job(placements, size, environment, program, settings);
        List<Site> sites = sites(placements, job, program, settings);
        var policy = new Supervisor.Policy(
                timeout, grace, onFailure == OnFailure.CONTINUE, settings.get(JobSettings.STALL_WARNING));
        return new Supervisor(sites, policy, new JobOutput(size, tagOutput, outputDir), new Recordings(trace))
                .run(size + " ranks of " + command.target());
    }

    /** Prepares a job for a caller that runs it itself. */
    List<Site> oneRankOnEach(List<Host> hosts, JavaCommand command) throws IOException {
        List<Placement> placements = new ArrayList<>();
        for (Host host : hosts) placements.add(new Placement(host, List.of(placements.size())));
        Map<String, String> environment = rankOptions.environment();
        Settings settings = RankOptions.checkedSettings(environment, command.options());
        Program program = Program.prepare(command, Library.installed(), api, hosts.size(), remote.stage);
        return sites(placements, job(placements, hosts.size(), environment, program, settings), program, settings);
    }

    private Order.Job job(
            List<Placement> placements, int size, Map<String, String> environment, Program program, Settings settings) {
        if (environment.containsKey(CollectiveSettings.TOPOLOGY.variable()))
            YamlTopology.ship(environment, program.shipment());
        return new Order.Job(
                size,
                Secrets.random(),
                placements.size() == 1 || placements.stream().allMatch(host -> placement.isLocal(host.host())),
                settings.get(TransportSettings.TLS) == Encryption.ALWAYS,
                grace,
                settings.get(JobSettings.HOST_TIMEOUT),
                Path.of("").toAbsolutePath().toString(),
                remote.stage,
                environment,
                sharing.binding(placement.binding()),
                sharing.ranksPerJvm(),
                program.modular(),
                program.launch());
    }

    private boolean isSimulated(Settings settings) {
        TransportFilter filter = settings.get(TransportSettings.TRANSPORTS);
        if (filter.demands("sim")) return true;
        if (!simulated.isGiven()) return false;
        throw LaunchException.usage(
                "--fabric, --placement and --ranks-per-host describe a simulated job; add --transports sim");
    }

    private List<Site> sites(List<Placement> placements, Order.Job job, Program program, Settings settings) {
        int localRanks = placements.stream()
                .filter(host -> placement.isLocal(host.host()))
                .mapToInt(host -> host.ranks().size())
                .sum();
        int localIndex = 0;
        List<Site> sites = new ArrayList<>();
        for (Placement placed : placements) {
            String name = hostName(placed.host(), placements.size(), settings);
            List<Order.Rank> ranks = placed.ranks().stream()
                    .map(rank ->
                            new Order.Rank(rank, rankOptions.jvmOptions(program.jvmOptions(), rank, job.size(), name)))
                    .toList();
            sharing.checkJvmOptions(ranks);
            AgentHandle agent;
            if (placement.isLocal(placed.host())) {
                agent = new LocalAgent(new Order(job, name, ranks, localRanks, localIndex), program.shipment());
                localIndex += ranks.size();
            } else {
                var order = new Order(job, name, ranks, ranks.size(), 0);
                agent = new RemoteAgent(
                        placed.host().name(),
                        remote.shell(placed.host(), placement.allocation(), settings),
                        order,
                        program.shipment());
            }
            sites.add(new Site(name, placed.ranks(), agent));
        }
        return sites;
    }

    private static String hostName(Host host, int hosts, Settings settings) {
        String given = settings.get(JobSettings.HOST_NAME);
        if (hosts == 1 && !given.isEmpty()) return given;
        return host.name().equalsIgnoreCase("localhost") ? Machine.name() : host.nameWithoutUser();
    }

    private static void print(List<Placement> placements, int size) {
        String[] lines = new String[size];
        for (Placement placed : placements) {
            for (int rank : placed.ranks())
                lines[rank] = rank + " " + placed.host().name();
        }
        System.out.println(String.join(System.lineSeparator(), lines));
    }
}
