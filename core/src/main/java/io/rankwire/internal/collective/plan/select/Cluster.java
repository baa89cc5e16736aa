package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Links;
import io.rankwire.internal.topology.Placement;
import io.rankwire.internal.topology.Seat;
import io.rankwire.internal.topology.Topology;
import io.rankwire.internal.topology.TopologyFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that the ranks of a job know in common, and hence all that a choice may depend on. Immutable. */
public final class Cluster {
    private final Map<Collective, String> forced;
    private final boolean reproducible;
    private final @Nullable Tuning tuning;
    private final Topology topology;
    private final Placement placement;

    private Cluster(List<RankFacts> facts, Links links, @Nullable Topology discovered, HostSpeed speed) {
        Policy policy = facts.getFirst().policy();
        if (!policy.error().isEmpty()) throw new IllegalArgumentException(policy.error());
        forced = parseForced(policy.algorithms());
        reproducible = policy.reproducible();
        tuning = policy.tuningName().isEmpty() ? null : TuningFile.parse(policy.tuningName(), policy.tuningText());
        topology = topologyOf(facts, discovered);
        List<Seat> seats = new ArrayList<>();
        for (RankFacts rank : facts) seats.add(rank.seat());
        HostSpeed measured = tuning == null ? null : tuning.speed();
        placement = Placement.of(
                seats, topology, tuning == null ? links : tuning.applyTo(links), measured == null ? speed : measured);
    }

    /**
     * From every rank's facts, in rank order. Throws {@link IllegalArgumentException}, on all ranks alike, if rank 0's
     * settings or files are wrong.
     */
    public static Cluster of(List<RankFacts> facts, Links links) {
        return new Cluster(facts, links, null, HostSpeed.TYPICAL);
    }

    /** With switches that a subnet manager has found. A topology file or {@code --no-topology} overrides them. */
    public static Cluster of(List<RankFacts> facts, Links links, Topology discovered, HostSpeed speed) {
        return new Cluster(facts, links, discovered, speed);
    }

    /**
     * The planner of a communicator. It does no work until it is asked.
     *
     * @param worldRanks kept, so nobody may change it afterwards
     * @param sharedMemory whether the members on each host may take group steps
     */
    public Planner planner(int[] worldRanks, boolean sharedMemory) {
        return new Planner(this, worldRanks, sharedMemory);
    }

    /** Whether each of these ranks shares memory with all others of its host. */
    public boolean sharesMemory(int[] worldRanks) {
        for (int rank : worldRanks) {
            if (placement.seat(rank).sharing() == Seat.Sharing.NONE) return false;
        }
        return true;
    }

    public Placement placement() {
        return placement;
    }

    public Topology topology() {
        return topology;
    }

    public boolean reproducible() {
        return reproducible;
    }

    /** The algorithm that the settings force, if any. */
    public @Nullable String forced(Collective collective) {
        return forced.get(collective);
    }

    @Nullable
    Tuning tuning() {
        return tuning;
    }

    private static Topology topologyOf(List<RankFacts> facts, @Nullable Topology discovered) {
        Policy policy = facts.getFirst().policy();
        if (policy.topologyName().equals(CollectiveSettings.NO_TOPOLOGY)) return new Topology("");
        if (!policy.topologyName().isEmpty()) return TopologyFile.parse(policy.topologyName(), policy.topologyText());
        if (discovered != null) return discovered;
        List<String> hosts = new ArrayList<>();
        List<String> paths = new ArrayList<>();
        for (RankFacts rank : facts) {
            if (rank.switchPath().isEmpty()) return new Topology("");
            hosts.add(rank.seat().host());
            paths.add(rank.switchPath());
        }
        return Topology.ofSwitchPaths(hosts, paths);
    }

    private static Map<Collective, String> parseForced(String text) {
        Map<Collective, String> forced = new EnumMap<>(Collective.class);
        try {
            for (String entry : text.split(",", -1)) {
                if (entry.isBlank()) continue;
                String[] sides = entry.split("=", -1);
                if (sides.length != 2) throw new IllegalArgumentException("expected entries such as allreduce=ring");
                Collective collective = Algorithms.collective(sides[0]);
                if (forced.put(collective, Algorithms.name(collective, sides[1])) != null) {
                    throw new IllegalArgumentException(Algorithms.key(collective) + " is given twice");
                }
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    CollectiveSettings.ALGORITHM.variable() + "=" + text + ": " + e.getMessage(), e);
        }
        return forced;
    }
}
