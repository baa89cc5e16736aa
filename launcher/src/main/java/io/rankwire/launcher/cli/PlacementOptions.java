package io.rankwire.launcher.cli;

import io.rankwire.internal.control.Machine;
import io.rankwire.internal.control.Rendezvous;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.agent.Binding;
import io.rankwire.launcher.agent.Binding.Level;
import io.rankwire.launcher.hosts.Allocation;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.hosts.HostList;
import io.rankwire.launcher.hosts.Placement;
import io.rankwire.launcher.program.App;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how many ranks run where. */
final class PlacementOptions {
    /** MPJ Express's. Only where its ranks run matters here. */
    enum Device {
        MULTICORE,
        NATIVE,
        NIODEV,
        HYBDEV,
        MXDEV
    }

    enum MapBy {
        SLOT,
        NODE,
        SOCKET,
        NUMA
    }

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            description = "The number of ranks. By default, one for each slot, or each core of this host.")
    @Nullable
    Integer ranks;

    @Option(
            names = {"-H", "--host", "-host"},
            paramLabel = "LIST",
            description = "The hosts and their slots, as in node1:8,node2:8.")
    List<String> hostLists = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile", "-machinesfile"},
            paramLabel = "FILE",
            description = "A file of hosts, as host, host:4 or host slots=4.")
    @Nullable
    Path hostfile;

    @Option(
            names = "-dev",
            paramLabel = "DEVICE",
            description = "As in MPJ Express: niodev, hybdev and mxdev take the hosts from the file named machines.")
    Device device = Device.MULTICORE;

    @Option(
            names = "--virtual-hosts",
            paramLabel = "N",
            description = "Makes this machine pose as N hosts that share no memory.")
    @Nullable
    Integer virtualHosts;

    @Option(
            names = "--map-by",
            paramLabel = "WHAT",
            description = "slot (the default) fills each host in turn; node, socket and numa alternate.")
    MapBy mapBy = MapBy.SLOT;

    @Option(
            names = "--bind-to",
            paramLabel = "WHAT",
            description = "Pins each rank: none (the default), core, numa or socket.")
    @Nullable
    Level bindTo;

    @Option(names = "--cpus-per-rank", paramLabel = "N", description = "Gives each rank N cores, and pins it to them.")
    @Nullable
    Integer coresPerRank;

    @Option(names = "--oversubscribe", description = "Does not warn of more ranks than slots.")
    boolean oversubscribe;

    @Option(names = "--dry-run", description = "Prints each rank and its host, and starts nothing.")
    boolean dryRun;

    private Optional<Allocation> allocation = Optional.empty();
    private boolean lookedForAllocation;

    List<Placement> place(OptionalInt defaultRanks) {
        checkCount("-n", ranks);
        checkCount("--virtual-hosts", virtualHosts);
        checkCount("--cpus-per-rank", coresPerRank);
        List<Host> hosts = hosts();
        long slots = Placement.slots(hosts);
        int size = ranks != null ? ranks : defaultRanks.orElse(Math.clamp(slots, 1, Rendezvous.MAX_RANKS));
        if (ranks != null && virtualHosts != null && virtualHosts > size) {
            throw LaunchException.usage("--virtual-hosts " + virtualHosts + " is more than the " + size + " ranks");
        }
        List<Placement> placements = Placement.of(hosts, size, mapBy == MapBy.NODE);
        if (size > slots && !oversubscribe && hosts.stream().anyMatch(Host::slotsStated)) {
            System.err.println(
                    "jrun: warning: " + size + " ranks on " + slots + " slots; the extra ranks are spread evenly");
        }
        return placements;
    }

    /** Programs with hosts of their own go there, and the others share the job's. */
    List<Placement> place(List<App> apps) {
        if (ranks != null) throw LaunchException.usage("give -n on each line of the --app file, and not beside it");
        return placeSpawned(apps);
    }

    /** The same for a job that one of this job's ranks starts. */
    List<Placement> placeSpawned(List<App> apps) {
        int shared = apps.stream()
                .filter(app -> app.hosts().isEmpty())
                .mapToInt(App::ranks)
                .sum();
        List<Host> ofShared = shared == 0
                ? List.of()
                : Placement.byRank(
                        ranks == null
                                ? place(OptionalInt.of(shared))
                                : Placement.of(hosts(), shared, mapBy == MapBy.NODE));
        List<Host> byRank = new ArrayList<>();
        int taken = 0;
        for (App app : apps) {
            if (app.hosts().isEmpty()) {
                byRank.addAll(ofShared.subList(taken, taken + app.ranks()));
                taken += app.ranks();
            } else {
                byRank.addAll(
                        Placement.byRank(Placement.of(HostList.parse(app.hosts()), app.ranks(), mapBy == MapBy.NODE)));
            }
        }
        return Placement.gather(byRank);
    }

    Binding binding() {
        Level spread = switch (mapBy) {
            case SOCKET -> Level.SOCKET;
            case NUMA -> Level.NUMA;
            case SLOT, NODE -> Level.NONE;
        };
        Level implied = coresPerRank == null ? spread : Level.CORE;
        return new Binding(bindTo == null ? implied : bindTo, spread, coresPerRank == null ? 1 : coresPerRank);
    }

    /** Whether a host's agent runs inside {@code jrun}. Under Slurm, all are its to start and account for. */
    boolean isLocal(Host host) {
        if (host.port() != 0) return false;
        if (virtualHosts != null || Machine.isLoopback(host.name())) return true;
        if (allocation().isEmpty()) return host.name().equalsIgnoreCase(Machine.name());
        return allocation().get().scheduler() != Allocation.Scheduler.SLURM
                && Allocation.isSame(host.name(), Machine.name());
    }

    /** The batch job that {@code jrun} runs in. */
    Optional<Allocation> allocation() {
        try {
            if (!lookedForAllocation) allocation = Allocation.of(System.getenv());
        } catch (LaunchException unreadable) {
            if (hostfile == null && hostLists.isEmpty()) throw unreadable;
        }
        lookedForAllocation = true;
        return allocation;
    }

    List<Host> hosts() {
        if ((hostLists.isEmpty() ? 0 : 1) + (hostfile == null ? 0 : 1) + (virtualHosts == null ? 0 : 1) > 1) {
            throw LaunchException.usage("give only one of -H, --hostfile and --virtual-hosts");
        }
        if (hostfile != null) return HostList.read(hostfile);
        if (!hostLists.isEmpty()) return HostList.parse(String.join(",", hostLists));
        if (virtualHosts != null)
            return IntStream.range(0, virtualHosts)
                    .mapToObj(i -> Host.of("vhost" + i, 1))
                    .toList();
        if (device != Device.MULTICORE && device != Device.NATIVE) return HostList.read(Path.of("machines"));
        if (allocation().isPresent()) return allocation().get().hosts();
        int cores = Runtime.getRuntime().availableProcessors();
        return List.of(Host.of(Machine.name(), Math.max(1, cores / binding().coresPerRank())));
    }

    private static void checkCount(String option, @Nullable Integer count) {
        if (count == null || (count >= 1 && count <= Rendezvous.MAX_RANKS)) return;
        throw LaunchException.usage(option + " " + count + ": expected a number from 1 to " + Rendezvous.MAX_RANKS);
    }
}
