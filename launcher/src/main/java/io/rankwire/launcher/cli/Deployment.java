package io.rankwire.launcher.cli;

import io.rankwire.internal.control.Beacon;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.LobbyLink;
import io.rankwire.internal.control.Machine;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.launcher.Entropy;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.cli.Launch.Part;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.hosts.Placement;
import io.rankwire.launcher.job.AgentHandle;
import io.rankwire.launcher.job.Expansion;
import io.rankwire.launcher.job.LocalAgent;
import io.rankwire.launcher.job.RemoteAgent;
import io.rankwire.launcher.job.Supervisor;
import io.rankwire.launcher.job.Supervisor.Site;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a job, with its own secret: makes the agents of its hosts, and later those of replacements. */
final class Deployment implements Expansion {
    /** Several times the hardware threads of the largest hosts. A typo beyond it would bring the machine down. */
    private static final int MAX_MACHINE_RANKS = 4096;

    private final Launch launch;
    private final List<Placement> placements;
    private final List<Part> parts;
    private final int attempt;
    private final Settings settings;
    private final Shipment shipment;
    private final @Nullable Beacon joined;
    private final Order.Job job;
    private final List<Order> orders = new ArrayList<>();
    private final List<Site> sites = new ArrayList<>();

    /** {@code joined} is the job that its ranks join, if any. */
    Deployment(
            Launch launch,
            List<Placement> placements,
            List<Part> parts,
            Map<String, String> variables,
            int attempt,
            Settings settings,
            Shipment shipment,
            @Nullable Beacon joined) {
        this.launch = launch;
        this.placements = placements;
        this.parts = parts;
        this.attempt = attempt;
        this.settings = settings;
        this.shipment = shipment;
        this.joined = joined;
        Map<String, String> environment = new HashMap<>(variables);
        environment.put(JobSettings.ATTEMPT.variable(), Integer.toString(attempt));
        if (environment.containsKey(CollectiveSettings.TOPOLOGY.variable())) YamlTopology.ship(environment, shipment);
        List<Placement> local = placements.stream()
                .filter(placed -> launch.placement.isLocal(placed.host()))
                .toList();
        job = new Order.Job(
                Launch.size(placements),
                joined == null ? Entropy.bytes(Secrets.BYTES) : joined.secret(),
                placements.size() == 1 || local.size() == placements.size(),
                settings.get(TransportSettings.TLS) == Encryption.ALWAYS,
                launch.grace,
                settings.get(JobSettings.HOST_TIMEOUT),
                Path.of("").toAbsolutePath().toString(),
                launch.remote.stage,
                environment,
                launch.sharing.binding(launch.placement.binding()),
                launch.gpus.share(launch.placement, launch.sharing, environment),
                launch.sharing.ranksPerJvm());
        long party = joined == null
                ? LaunchedRank.FIRST
                : ThreadLocalRandom.current().nextLong(Integer.MAX_VALUE, Long.MAX_VALUE);
        int localRanks = Launch.size(local);
        int localIndex = 0;
        for (Placement placed : placements) {
            String name = hostName(placed.host());
            boolean isLocal = launch.placement.isLocal(placed.host());
            int machineRanks = isLocal ? localRanks : placed.ranks().size();
            if (machineRanks > MAX_MACHINE_RANKS) {
                throw LaunchException.usage(
                        machineRanks + " ranks on " + name + " are too many: one machine takes at most "
                                + MAX_MACHINE_RANKS + "; name more hosts, or model a larger job with jrun sim");
            }
            List<Order.Rank> ranks = ranks(placed.ranks(), name);
            orders.add(new Order(job, name, ranks, machineRanks, isLocal ? localIndex : 0, party, Order.ALL));
            sites.add(new Site(name, placed.ranks(), agent(placed.host(), orders.getLast())));
            if (isLocal) localIndex += ranks.size();
        }
    }

    List<Site> sites() {
        return sites;
    }

    @Override
    public byte[] secret() {
        return job.secret();
    }

    @Override
    public boolean joins() {
        return joined != null;
    }

    @Override
    public @Nullable LobbyLink joinedLobby(Consumer<Frame> receiver) {
        return joined == null ? null : joined.lobby(settings, receiver);
    }

    @Override
    public Supervisor spawn(String port, List<List<String>> programs) throws IOException {
        return launch.spawn(port, programs, attempt);
    }

    @Override
    public @Nullable Site replacement(int rank, String host, Set<String> lostHosts, Map<String, Integer> ranksByHost) {
        long party = joined == null ? LaunchedRank.REPLACEMENT : LaunchedRank.SPARE;
        for (int i = 0; i < orders.size() && !lostHosts.contains(host); i++) {
            Order first = orders.get(i);
            if (!first.hostName().equals(host) || !first.starts(rank)) continue;
            // With the same neighbours, it gets the same cores and the same share of memory.
            var order = new Order(job, host, first.ranks(), first.machineRanks(), first.machineIndex(), party, rank);
            return new Site(host, List.of(rank), agent(placements.get(i).host(), order));
        }
        ToIntFunction<Host> load = each -> ranksByHost.getOrDefault(hostName(each), 0);
        Host chosen = Stream.concat(
                        placements.stream().map(Placement::host),
                        launch.placement.hosts().stream().filter(_ -> placements.size() > 1))
                .filter(each -> !lostHosts.contains(hostName(each)) && load.applyAsInt(each) < each.maxSlots())
                .min(Comparator.comparing((Host each) -> !hostName(each).equals(host))
                        .thenComparingInt(each -> load.applyAsInt(each) - each.slots()))
                .orElse(null);
        if (chosen == null) return null;
        String name = hostName(chosen);
        int neighbours = load.applyAsInt(chosen);
        var order = new Order(
                job,
                name,
                ranks(List.of(rank), name),
                Math.max(chosen.slots(), neighbours + 1),
                neighbours,
                party,
                rank);
        return new Site(name, List.of(rank), agent(chosen, order));
    }

    private List<Order.Rank> ranks(List<Integer> ascending, String host) {
        boolean spawned = job.environment().containsKey(JobSettings.PARENT.variable());
        List<Order.Rank> ranks = new ArrayList<>();
        int part = 0;
        for (int rank : ascending) {
            while (part + 1 < parts.size() && parts.get(part + 1).start().first() <= rank) part++;
            List<String> options =
                    launch.rankOptions.jvmOptions(parts.get(part).program().jvmOptions(), rank, job.size(), spawned);
            ranks.add(new Order.Rank(rank, options, parts.get(part).start()));
        }
        launch.sharing.checkJvmOptions(ranks);
        if (!spawned) {
            for (int rank : ascending) launch.rankOptions.announceDebugger(rank, job.size(), host);
        }
        return ranks;
    }

    private AgentHandle agent(Host host, Order order) {
        return launch.placement.isLocal(host)
                ? new LocalAgent(order, shipment)
                : new RemoteAgent(
                        host.name(),
                        launch.remote.shell(host, launch.placement.allocation(), settings),
                        order,
                        shipment);
    }

    private String hostName(Host host) {
        String given = settings.get(JobSettings.HOST_NAME);
        if (placements.size() == 1 && !given.isEmpty()) return given;
        return host.name().equalsIgnoreCase("localhost") ? Machine.name() : host.nameWithoutUser();
    }
}
