package io.rankwire.launcher.cli;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.plan.select.Explanation;
import io.rankwire.internal.collective.plan.select.Load;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.collective.plan.select.RankFacts;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.Values;
import io.rankwire.internal.topology.Link;
import io.rankwire.internal.topology.Links;
import io.rankwire.internal.topology.Seat;
import io.rankwire.internal.topology.TopologyTree;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.launcher.LaunchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints what the selector would do for a job that is only described. Nothing is started. */
@Command(
        name = "jrun explain",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Prints the algorithms for a collective, their predicted times and the winner.")
final class ExplainCommand implements Callable<Integer> {
    private static final int MAX_RANKS = 1 << 16;

    /** Round figures for shared memory and for TCP at 25 Gbit/s. A tuning file's links replace them. */
    private static final Links TYPICAL = new Links(new Link(150, 50, 10), new Link(10_000, 2_000, 3), 1);

    @Option(
            names = {"-n", "-np"},
            required = true,
            paramLabel = "RANKS",
            description = "The number of ranks.")
    int ranks;

    @Option(names = "--collective", paramLabel = "NAME", description = "By default allreduce.")
    String collective = "allreduce";

    @Option(
            names = "--bytes",
            split = ",",
            paramLabel = "SIZE",
            description = "Sizes of the whole vector, or of all blocks together. By default 8,64K,16M.")
    List<String> sizes = new ArrayList<>();

    @Option(names = "--ranks-per-host", paramLabel = "N", description = "By default all, or 1 with a topology file.")
    @Nullable
    Integer ranksPerHost;

    @Option(
            names = "--cores-per-host",
            paramLabel = "N",
            description = "By default this machine's for one host, and otherwise one for each rank.")
    @Nullable
    Integer coresPerHost;

    @Option(names = "--topology", paramLabel = "FILE", description = "A topology file, whose first hosts are taken.")
    @Nullable
    String topology;

    @Option(names = "--tuning", paramLabel = "FILE", description = "A tuning file.")
    @Nullable
    String tuning;

    @Option(names = "--non-commutative", description = "For an operation that needs its operands in rank order.")
    boolean nonCommutative;

    @Override
    public Integer call() {
        try {
            System.out.print(report(Settings.ofProcess()));
            return 0;
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }

    String report(Settings inherited) {
        Collective kind = Algorithms.collective(collective);
        Cluster cluster = cluster(inherited);
        int hosts = cluster.placement().hosts();
        Planner planner = cluster.planner(IntStream.range(0, ranks).toArray(), ranks <= hosts * CommonMemory.MAX_RANKS);
        var text = new StringBuilder("ranks: %s, hosts: %s, cores per host: %s%s\n"
                .formatted(
                        ranks,
                        hosts,
                        cluster.placement().seat(0).hostCores(),
                        cluster.reproducible() ? ", reproducible" : ""));
        text.append(describe("within a host", cluster.placement().links().withinHost()));
        if (hosts > 1)
            text.append(describe("between hosts", cluster.placement().links().betweenHosts()));
        if (!cluster.topology().isEmpty()) text.append(TopologyTree.of(cluster.topology(), cluster.placement()));
        List<String> shown = sizes.isEmpty() ? List.of("8", "64K", "16M") : sizes;
        for (String size : kind == Collective.BARRIER ? List.of("0") : shown) {
            long bytes = bytes(size);
            text.append("\n%s, %s bytes\n".formatted(kind.method(), bytes));
            text.append(Explanation.of(cluster, planner, Load.call(kind, bytes, ranks, !nonCommutative))
                    .table());
        }
        return text.toString();
    }

    private Cluster cluster(Settings inherited) {
        requireCount("-n", ranks);
        Settings settings = inherited;
        if (topology != null) settings = settings.with(CollectiveSettings.TOPOLOGY, topology);
        settings = YamlTopology.translate(settings);
        if (tuning != null) settings = settings.with(CollectiveSettings.TUNING, tuning);
        RankFacts first = RankFacts.of(settings, new Seat("", 1, -1), Map.of());
        List<String> named = first.hostsInTopologyFile();
        int perHost =
                ranksPerHost != null ? requireCount("--ranks-per-host", ranksPerHost) : named.isEmpty() ? ranks : 1;
        int hosts = Math.ceilDiv(ranks, perHost);
        if (!named.isEmpty() && named.size() < hosts) {
            throw new IllegalArgumentException("the job needs " + hosts + " hosts, and the topology has " + named.size()
                    + "; raise --ranks-per-host");
        }
        int cores = hosts == 1 ? Runtime.getRuntime().availableProcessors() : perHost;
        if (coresPerHost != null) cores = requireCount("--cores-per-host", coresPerHost);
        List<RankFacts> facts = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            facts.add(first.at(new Seat(
                    named.isEmpty() ? "host" + rank / perHost : named.get(rank / perHost),
                    cores,
                    -1,
                    -1,
                    Seat.Sharing.SINGLE_COPY)));
        }
        return Cluster.of(facts, TYPICAL);
    }

    private static long bytes(String size) {
        try {
            return Values.bytes(size);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--bytes " + size + ": " + e.getMessage(), e);
        }
    }

    private static int requireCount(String option, int value) {
        if (value >= 1 && value <= MAX_RANKS) return value;
        throw new IllegalArgumentException(option + " " + value + ": expected a number from 1 to " + MAX_RANKS);
    }

    private static String describe(String where, Link link) {
        return String.format(
                Locale.ROOT,
                "%s: latency %.2f us, overhead %.2f us, %.1f GB/s\n",
                where,
                link.latencyNs() / 1000,
                link.overheadNs() / 1000,
                link.bytesPerNs());
    }
}
