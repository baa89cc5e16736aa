package io.rankwire.launcher.cli;

import io.rankwire.internal.control.Beacon;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportFilter;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.launcher.Api;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.agent.Standbys;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.hosts.Placement;
import io.rankwire.launcher.job.Attempts;
import io.rankwire.launcher.job.JobOutput;
import io.rankwire.launcher.job.Recordings;
import io.rankwire.launcher.job.Supervisor;
import io.rankwire.launcher.job.Supervisor.Site;
import io.rankwire.launcher.program.App;
import io.rankwire.launcher.program.JavaCommand;
import io.rankwire.launcher.program.Program;
import io.rankwire.launcher.program.Shipment;
import io.rankwire.launcher.program.TransportNames;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All the options of a subcommand that starts a job, and the starting of it. */
final class Launch {

    private static final int DEFAULT_REPLACEMENTS = 100;

    /** One program of the job, ready to start. */
    record Part(Program program, Order.Start start) {
        static Part of(Program program, int firstRank, Map<String, String> environment) {
            return new Part(program, new Order.Start(firstRank, program.modular(), program.launch(), environment));
        }
    }

    enum OnFailure {
        ABORT,
        CONTINUE,
        REPLACE
    }

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    SharingOptions sharing = new SharingOptions();

    @Mixin
    GpuOptions gpus = new GpuOptions();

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
            description = "When a rank fails: abort the job (the default), continue without it, or replace it.")
    OnFailure onFailure = OnFailure.ABORT;

    @Option(
            names = "--max-replacements",
            paramLabel = "N",
            description = "The most processes that --on-failure replace starts. By default 100.")
    @Nullable
    Integer maxReplacements;

    @Option(
            names = "--join",
            paramLabel = "JOB",
            description =
                    "Adds the ranks to a running job, when that calls grow: its number in jrun status, or its coordinator's HOST:PORT.")
    @Nullable
    String join;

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

    /** That of the job's first program, for spawned ones that name none. */
    private String classPath = "";

    private final AtomicInteger spawns = new AtomicInteger();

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
        List<Part> parts = prepare(List.of(App.of(command, hosts.size())), hosts.size(), settings, shipment);
        return new Deployment(this, Placement.gather(hosts), parts, environment, 0, settings, shipment, null).sites();
    }

    private int run(List<Placement> placements, List<App> apps) throws IOException, InterruptedException {
        if (timeout != null && timeout.isZero()) throw LaunchException.usage("--timeout: expected a time above 0");
        if (maxRestarts < 0)
            throw LaunchException.usage("--max-restarts " + maxRestarts + ": expected a number from 0");
        if (maxRestarts > 0 && onFailure != OnFailure.ABORT)
            throw LaunchException.usage("--max-restarts would repeat a job that its survivors have finished; leave out "
                    + onFailureOption());
        if (maxRestarts > 0 && join != null)
            throw LaunchException.usage("--max-restarts cannot repeat another jrun's job; leave out --join");
        if (maxReplacements != null && (maxReplacements < 0 || onFailure != OnFailure.REPLACE))
            throw LaunchException.usage(
                    "--max-replacements " + maxReplacements + ": expected a number from 0, with --on-failure replace");
        Map<String, String> environment = rankOptions.environment();
        if (trace != null) environment.put(JobSettings.SEND_TRACE.variable(), "true");
        if (stats) environment.put(JobSettings.SEND_TOTALS.variable(), "true");
        JavaCommand first = apps.getFirst().command();
        Settings settings = RankOptions.checkedSettings(environment, first.options());
        boolean simulates = isSimulated(settings);
        if (simulates) checkSimulation(placements, apps);
        classPath = first.classPath();
        List<Part> parts = prepare(apps, size(placements), settings, shipment);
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
        if (placements.size() > 1 || !placement.isLocal(placements.getFirst().host()))
            Standbys.ofScript().dismiss();
        Beacon joined = join == null ? null : StatusCommand.find(join);
        IntFunction<Deployment> deployments =
                attempt -> new Deployment(this, placements, parts, environment, attempt, settings, shipment, joined);
        // Before the output's files are emptied, since it may refuse the command line.
        Deployment first = deployments.apply(0);
        var output = new JobOutput(size, tagOutput, outputDir);
        long startNs = System.nanoTime();
        IntFunction<Supervisor> supervisors = attempt -> {
            Deployment deployment = attempt == 0 ? first : deployments.apply(attempt);
            Duration left = timeout == null ? null : timeout.minusNanos(System.nanoTime() - startNs);
            return new Supervisor(
                    deployment.sites(), policy(left, settings), deployment, output, new Recordings(trace));
        };
        return Attempts.run(maxRestarts, supervisors, size + " ranks of " + program);
    }

    /** A job that a rank has spawned, with this one's options and hosts. It is ended with this one. */
    synchronized Supervisor spawn(String port, List<List<String>> programs, int attempt) throws IOException {
        List<App> apps = programs.stream()
                .map(words -> App.of(words).orClassPath(classPath))
                .toList();
        List<Placement> placements = placement.placeSpawned(apps);
        Map<String, String> environment = rankOptions.environment();
        environment.put(JobSettings.PARENT.variable(), port);
        Settings settings = RankOptions.checkedSettings(
                environment, apps.getFirst().command().options());
        var files = new Shipment();
        List<Part> parts = prepare(apps, size(placements), settings, files);
        for (Part part : parts) sharing.check(part.program.modular(), false);
        var deployment = new Deployment(this, placements, parts, environment, attempt, settings, files, null);
        Path folder = outputDir == null ? null : outputDir.resolve("spawn-" + spawns.incrementAndGet());
        return new Supervisor(
                deployment.sites(),
                policy(null, settings),
                deployment,
                new JobOutput(size(placements), tagOutput, folder),
                new Recordings(null));
    }

    private Supervisor.Policy policy(@Nullable Duration left, Settings settings) {
        int replacements =
                onFailure != OnFailure.REPLACE ? 0 : maxReplacements == null ? DEFAULT_REPLACEMENTS : maxReplacements;
        return new Supervisor.Policy(
                left, grace, onFailure != OnFailure.ABORT, replacements, settings.get(JobSettings.STALL_WARNING));
    }

    private String onFailureOption() {
        return "--on-failure " + onFailure.name().toLowerCase(Locale.ROOT);
    }

    private List<Part> prepare(List<App> apps, int size, Settings settings, Shipment files) throws IOException {
        List<Part> parts = new ArrayList<>();
        int first = 0;
        for (App app : apps) {
            Program program = Program.prepare(app.command(), Library.installed(), api, size, remote.stage, files);
            TransportNames.check(settings, program);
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
        if (onFailure != OnFailure.ABORT)
            throw LaunchException.usage(
                    "a simulated job ends at its first failure, so it cannot take " + onFailureOption());
        if (join != null) throw LaunchException.usage("a simulated job cannot --join another");
        if (trace != null || stats)
            throw LaunchException.usage(
                    "a simulated job ends with a report of its own, and cannot take --trace or --stats");
    }

    static int size(List<Placement> placements) {
        return placements.stream().mapToInt(host -> host.ranks().size()).sum();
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
