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
import io.rankwire.launcher.job.Attempts;
import io.rankwire.launcher.job.JobOutput;
import io.rankwire.launcher.job.LocalAgent;
import io.rankwire.launcher.job.Recordings;
import io.rankwire.launcher.job.RemoteAgent;
import io.rankwire.launcher.job.Supervisor;
import io.rankwire.launcher.job.Supervisor.Site;
import io.rankwire.launcher.program.App;
import io.rankwire.launcher.program.JavaCommand;
import io.rankwire.launcher.program.Program;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All the options of a subcommand that starts a job, and the starting of it. */
final class Launch {
    /** Several times the hardware threads of the largest hosts. A typo beyond it would bring the machine down. */
    private static final int MAX_MACHINE_RANKS = 4096;

    /** One program of the job, ready to start. */
    private record Part(Program program, Order.Start start) {
        static Part of(Program program, int firstRank, Map<String, String> environment) {
            return new Part(program, new Order.Start(firstRank, program.modular(), program.launch(), environment));
        }
    }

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
            names = "--max-restarts",
            paramLabel = "N",
            description = "Runs a failed job again from the start, up to N times. RANKWIRE_ATTEMPT counts from 0.")
    int maxRestarts;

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

    private final Shipment shipment = new Shipment();

    /** Runs a job and returns its exit status. A dry run needs no program, so it is asked for only after that. */
    int run(Supplier<JavaCommand> javaCommand, OptionalInt defaultRanks) throws IOException, InterruptedException {
        List<Placement> placements = placement.place(defaultRanks);
        if (placement.dryRun) return print(placements);
        return run(placements, List.of(App.of(javaCommand.get(), size(placements))));
    }

    /** Runs several programs as one job. They get their ranks in order. */
    int run(List<App> apps) throws IOException, InterruptedException {
        List<Placement> placements = placement.place(apps);
        return placement.dryRun ? print(placements) : run(placements, apps);
    }

    /** Prepares a job for a caller that runs it itself. */
    List<Site> oneRankOnEach(List<Host> hosts, JavaCommand command) throws IOException {
        Map<String, String> environment = rankOptions.environment();
        Settings settings = RankOptions.checkedSettings(environment, command.options());
        List<Part> parts = prepare(List.of(App.of(command, hosts.size())), hosts.size());
        return sites(Placement.gather(hosts), parts, environment, settings);
    }

    private int run(List<Placement> placements, List<App> apps) throws IOException, InterruptedException {
        if (timeout != null && timeout.isZero()) throw LaunchException.usage("--timeout: expected a time above 0");
        if (maxRestarts < 0)
            throw LaunchException.usage("--max-restarts " + maxRestarts + ": expected a number from 0");
        if (maxRestarts > 0 && onFailure == OnFailure.CONTINUE)
            throw LaunchException.usage(
                    "--max-restarts would repeat a job that its survivors have finished; leave out --on-failure continue");
        Map<String, String> environment = rankOptions.environment();
        if (trace != null) environment.put(JobSettings.SEND_TRACE.variable(), "true");
        if (stats) environment.put(JobSettings.SEND_TOTALS.variable(), "true");
        JavaCommand first = apps.getFirst().command();
        Settings settings = RankOptions.checkedSettings(environment, first.options());
        boolean simulates = isSimulated(settings);
        if (simulates) checkSimulation(placements, apps);
        List<Part> parts = prepare(apps, size(placements));
        for (Part part : parts) sharing.check(part.program.modular(), simulates);
        if (simulates) {
            Program host = simulated.host(parts.getFirst().program, size(placements), tagOutput, settings);
            parts = List.of(Part.of(host, 0, parts.getFirst().start.environment()));
            placements = List.of(new Placement(placements.getFirst().host(), List.of(0)));
            tagOutput = false;
        }
        return attempt(
                placements, parts, environment, settings, first.target() + (apps.size() > 1 ? " and others" : ""));
    }

    /** Each attempt has new agents and a new secret. All share the output and the time-out. */
    private int attempt(
            List<Placement> placements,
            List<Part> parts,
            Map<String, String> environment,
            Settings settings,
            String program)
            throws InterruptedException {
        int size = size(placements);
        // Before the output's files are emptied, since it may refuse the command line.
        List<Site> firstSites = sites(placements, parts, withAttempt(environment, 0), settings);
        var output = new JobOutput(size, tagOutput, outputDir);
        long startNs = System.nanoTime();
        IntFunction<Supervisor> supervisors = attempt -> {
            List<Site> sites =
                    attempt == 0 ? firstSites : sites(placements, parts, withAttempt(environment, attempt), settings);
            Duration left = timeout == null ? null : timeout.minusNanos(System.nanoTime() - startNs);
            var policy = new Supervisor.Policy(
                    left, grace, onFailure == OnFailure.CONTINUE, settings.get(JobSettings.STALL_WARNING));
            return new Supervisor(sites, policy, output, new Recordings(trace));
        };
        return Attempts.run(maxRestarts, supervisors, size + " ranks of " + program);
    }

    private static Map<String, String> withAttempt(Map<String, String> environment, int attempt) {
        Map<String, String> own = new HashMap<>(environment);
        own.put(JobSettings.ATTEMPT.variable(), Integer.toString(attempt));
        return own;
    }

    private List<Part> prepare(List<App> apps, int size) throws IOException {
        List<Part> parts = new ArrayList<>();
        int first = 0;
        for (App app : apps) {
            Program program = Program.prepare(app.command(), Library.installed(), api, size, remote.stage, shipment);
            parts.add(Part.of(program, first, RankOptions.variables(app.exports())));
            first += app.ranks();
        }
        return parts;
    }

    private boolean isSimulated(Settings settings) {
        TransportFilter filter = settings.get(TransportSettings.TRANSPORTS);
        if (filter.demands("sim")) return true;
        if (!simulated.isGiven()) return false;
        throw LaunchException.usage(
                "--fabric, --placement and --ranks-per-host describe a simulated job; add --transports sim");
    }

    private void checkSimulation(List<Placement> placements, List<App> apps) {
        if (placements.size() > 1 || !placement.isLocal(placements.getFirst().host()))
            throw LaunchException.usage("a simulated job runs on this machine alone; describe its hosts with --fabric");
        if (maxRestarts > 0)
            throw LaunchException.usage("a simulated job would fail alike each time, so it cannot take --max-restarts");
        if (apps.size() > 1) throw LaunchException.usage("a simulated job runs one program, so it cannot take --app");
        if (onFailure == OnFailure.CONTINUE)
            throw LaunchException.usage(
                    "a simulated job ends at its first failure, so it cannot take --on-failure continue");
        if (trace != null || stats)
            throw LaunchException.usage(
                    "a simulated job ends with a report of its own, and cannot take --trace or --stats");
    }

    private Order.Job job(List<Placement> placements, Map<String, String> environment, Settings settings) {
        if (environment.containsKey(CollectiveSettings.TOPOLOGY.variable())) YamlTopology.ship(environment, shipment);
        return new Order.Job(
                size(placements),
                Secrets.random(),
                placements.size() == 1 || placements.stream().allMatch(host -> placement.isLocal(host.host())),
                settings.get(TransportSettings.TLS) == Encryption.ALWAYS,
                grace,
                settings.get(JobSettings.HOST_TIMEOUT),
                Path.of("").toAbsolutePath().toString(),
                remote.stage,
                environment,
                sharing.binding(placement.binding()),
                sharing.ranksPerJvm());
    }

    private List<Site> sites(
            List<Placement> placements, List<Part> parts, Map<String, String> environment, Settings settings) {
        Order.Job job = job(placements, environment, settings);
        int localRanks = size(placements.stream()
                .filter(host -> placement.isLocal(host.host()))
                .toList());
        int localIndex = 0;
        List<Site> sites = new ArrayList<>();
        for (Placement placed : placements) {
            String name = hostName(placed.host(), placements.size(), settings);
            boolean local = placement.isLocal(placed.host());
            int machineRanks = local ? localRanks : placed.ranks().size();
            if (machineRanks > MAX_MACHINE_RANKS) {
                throw LaunchException.usage(
                        machineRanks + " ranks on " + name + " are too many: one machine takes at most "
                                + MAX_MACHINE_RANKS + "; name more hosts, or model a larger job with jrun sim");
            }
            List<Order.Rank> ranks = new ArrayList<>();
            int part = 0;
            for (int rank : placed.ranks()) {
                while (part + 1 < parts.size() && parts.get(part + 1).start.first() <= rank) part++;
                List<String> options =
                        rankOptions.jvmOptions(parts.get(part).program.jvmOptions(), rank, job.size(), name);
                ranks.add(new Order.Rank(rank, options, parts.get(part).start));
            }
            sharing.checkJvmOptions(ranks);
            var order = new Order(job, name, ranks, machineRanks, local ? localIndex : 0);
            if (local) localIndex += ranks.size();
            AgentHandle agent = local
                    ? new LocalAgent(order, shipment)
                    : new RemoteAgent(
                            placed.host().name(),
                            remote.shell(placed.host(), placement.allocation(), settings),
                            order,
                            shipment);
            sites.add(new Site(name, placed.ranks(), agent));
        }
        return sites;
    }

    private static int size(List<Placement> placements) {
        return placements.stream().mapToInt(host -> host.ranks().size()).sum();
    }

    private static String hostName(Host host, int hosts, Settings settings) {
        String given = settings.get(JobSettings.HOST_NAME);
        if (hosts == 1 && !given.isEmpty()) return given;
        return host.name().equalsIgnoreCase("localhost") ? Machine.name() : host.nameWithoutUser();
    }

    private static int print(List<Placement> placements) {
        var lines = new StringBuilder();
        List<Host> hosts = Placement.byRank(placements);
        for (int rank = 0; rank < hosts.size(); rank++)
            lines.append(rank).append(' ').append(hosts.get(rank).name()).append('\n');
        System.out.print(lines);
        return 0;
    }
}
