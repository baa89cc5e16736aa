package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Link;
import io.rankwire.internal.topology.Links;
import io.rankwire.internal.topology.Seat;
import io.rankwire.internal.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Imagined clusters. A layout gives each rank's host by number. */
public final class Clusters {
    public static final Links LINKS = new Links(new Link(150, 50, 10), new Link(2000, 200, 5), 1);
    public static final Settings REPRODUCIBLE = Settings.defaults().withAll(Map.of("RANKWIRE_REPRODUCIBLE", "true"));

    private Clusters() {}

    public static int[] packed(int ranks, int perHost) {
        return IntStream.range(0, ranks).map(rank -> rank / perHost).toArray();
    }

    public static int[] shuffled(int[] layout, long seed) {
        List<Integer> hosts = new ArrayList<>(Arrays.stream(layout).boxed().toList());
        Collections.shuffle(hosts, new Random(seed));
        return hosts.stream().mapToInt(host -> host).toArray();
    }

    public static Topology crossbar() {
        return new Topology("crossbar");
    }

    public static Topology fatTree(int hosts, int perLeaf, double oversubscription) {
        var topology = new Topology("fat tree");
        Topology.Switch leaf = null;
        for (int host = 0; host < hosts; host++) {
            double uplink = perLeaf * LINKS.betweenHosts().bytesPerNs() / oversubscription;
            if (host % perLeaf == 0) leaf = topology.addSwitch("leaf" + host / perLeaf, null, uplink, 200);
            topology.addHost("n" + host, leaf);
        }
        return topology;
    }

    public static List<RankFacts> facts(Settings settings, int[] layout, int cores) {
        RankFacts first = RankFacts.of(settings, new Seat("", cores, -1), Map.of());
        return Arrays.stream(layout)
                .mapToObj(host -> first.at(new Seat("n" + host, cores, -1)))
                .toList();
    }

    public static Planner planner(Settings settings, int[] layout, Topology topology) {
        return world(Cluster.of(facts(settings, layout, 256), LINKS, topology, HostSpeed.TYPICAL), false);
    }

    /** With shared memory on each host, whose ranks are bound in turn to {@code caches} caches, two on each NUMA node; or with 0, not at all. */
    public static Planner sharing(Settings settings, int[] layout, int caches, Topology topology) {
        RankFacts first = RankFacts.of(settings, new Seat("", 1, -1), Map.of());
        int[] seated = new int[layout.length];
        List<RankFacts> facts = new ArrayList<>();
        for (int host : layout) {
            int cache = caches == 0 ? -1 : seated[host]++ % caches;
            facts.add(first.at(new Seat("n" + host, 512, cache >> 1, cache, Seat.Sharing.MEMORY)));
        }
        return world(Cluster.of(facts, LINKS, topology, HostSpeed.TYPICAL), true);
    }

    public static Planner planner(int[] layout) {
        return planner(Settings.defaults(), layout, crossbar());
    }

    public static Planner world(Cluster cluster, boolean sharedMemory) {
        return cluster.planner(IntStream.range(0, cluster.placement().size()).toArray(), sharedMemory);
    }
}
