package io.rankwire.internal.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where the ranks of one communicator sit, as nested groups: level 0 is the hosts, level 1 their leaf switches, and so on
 * up. Groups are numbered in the order of their first ranks. Immutable.
 */
public final class Placement {
    /** Where a file gives no capacities, a switch's uplinks are taken to carry half of what its hosts can send. */
    private static final double ASSUMED_OVERSUBSCRIPTION = 2;

    /** The way out of a group: what it carries one way, and what leaving by it adds to a message's latency. */
    public record Exit(double bytesPerNs, double latencyNs, boolean linksApart) {}

    private final Links links;
    private final HostSpeed speed;
    private final List<Seat> seats;
    private final double[] crowding;
    private final Exit[][] exits;
    private final int[][] groups;

    private Placement(
            Links links, HostSpeed speed, List<Seat> seats, double[] crowding, Exit[][] exits, int[][] groups) {
        this.links = links;
        this.speed = speed;
        this.seats = seats;
        this.crowding = crowding;
        this.exits = exits;
        this.groups = groups;
    }

    /** The whole job. Throws if a topology that is not empty lacks one of the hosts. */
    public static Placement of(List<Seat> seats, Topology topology, Links links, HostSpeed speed) {
        int size = seats.size();
        Object[] keys = new Object[size];
        for (int rank = 0; rank < size; rank++) keys[rank] = seats.get(rank).host();
        int[] hosts = number(keys);
        int[] population = new int[size];
        for (int host : hosts) population[host]++;
        double[] crowding = new double[size];
        for (int rank = 0; rank < size; rank++) {
            crowding[rank] = (double) population[hosts[rank]]
                    / Math.max(1, seats.get(rank).hostCores());
        }

        double hostBytesPerNs = links.betweenHosts().bytesPerNs() * links.rails();
        Exit[] hostExits = new Exit[size];
        Arrays.fill(hostExits, new Exit(hostBytesPerNs, links.betweenHosts().latencyNs(), false));
        List<Exit[]> exits = new ArrayList<>();
        List<int[]> groups = new ArrayList<>();
        exits.add(hostExits);
        groups.add(hosts);
        if (!topology.isEmpty()) addSwitchLevels(seats, topology, hostBytesPerNs, exits, groups);
        return new Placement(links, speed, seats, crowding, exits.toArray(new Exit[0][]), groups.toArray(new int[0][]));
    }

    private static void addSwitchLevels(
            List<Seat> seats, Topology topology, double hostBytesPerNs, List<Exit[]> exits, List<int[]> groups) {
        var switches = new Topology.Switch[seats.size()];
        int depth = 0;
        for (int rank = 0; rank < switches.length; rank++) {
            switches[rank] = topology.leafOf(seats.get(rank).host());
            depth = Math.max(depth, switches[rank].depth);
        }
        // A leaf that hangs higher in the tree than others stands in for the tiers that it lacks.
        for (; depth > 0; depth--) {
            groups.add(number(switches));
            Exit[] level = new Exit[switches.length];
            for (int rank = 0; rank < switches.length; rank++) {
                Topology.Switch at = switches[rank];
                double assumed = hostBytesPerNs * Math.max(1, at.hostsBelow / ASSUMED_OVERSUBSCRIPTION);
                double capacity = at.uplinkBytesPerNs == Topology.UNKNOWN ? assumed : at.uplinkBytesPerNs;
                level[rank] = new Exit(capacity, at.depth == depth ? 2 * at.uplinkLatencyNs : 0, topology.uplinksApart);
                if (at.depth == depth && at.parent != null) switches[rank] = at.parent;
            }
            exits.add(level);
        }
    }

    /** The part that a communicator of these ranks sees. */
    public Placement restrictTo(int[] ranks) {
        List<Seat> someSeats = new ArrayList<>(ranks.length);
        double[] someCrowding = new double[ranks.length];
        Exit[][] someExits = new Exit[levels()][ranks.length];
        int[][] someGroups = new int[levels()][];
        for (int i = 0; i < ranks.length; i++) {
            someSeats.add(seats.get(ranks[i]));
            someCrowding[i] = crowding[ranks[i]];
        }
        for (int level = 0; level < levels(); level++) {
            Object[] keys = new Object[ranks.length];
            for (int i = 0; i < ranks.length; i++) {
                keys[i] = groups[level][ranks[i]];
                someExits[level][i] = exits[level][ranks[i]];
            }
            someGroups[level] = number(keys);
        }
        return new Placement(links, speed, someSeats, someCrowding, someExits, someGroups);
    }

    /** All ranks, ordered so that each switch, host, NUMA node and cache is one run. Ranks that already are stay in order. */
    public int[] nearnessOrder() {
        int[] order = new int[size()];
        Object[] nodes = new Object[size()];
        Object[] caches = new Object[size()];
        for (int rank = 0; rank < order.length; rank++) {
            order[rank] = rank;
            nodes[rank] = ((long) groups[0][rank] << 32) + seats.get(rank).numaNode();
            caches[rank] = ((long) groups[0][rank] << 32) + seats.get(rank).cache();
        }
        order = sortedBy(number(nodes), sortedBy(number(caches), order));
        for (int[] level : groups) order = sortedBy(level, order);
        return order;
    }

    public int size() {
        return seats.size();
    }

    public int levels() {
        return groups.length;
    }

    public int group(int level, int rank) {
        return groups[level][rank];
    }

    public Exit exit(int level, int rank) {
        return exits[level][rank];
    }

    public int hosts() {
        int last = 0;
        for (int host : groups[0]) last = Math.max(last, host);
        return last + 1;
    }

    public Seat seat(int rank) {
        return seats.get(rank);
    }

    /** Ranks of the whole job for each core of this rank's host. */
    public double crowding(int rank) {
        return crowding[rank];
    }

    public Links links() {
        return links;
    }

    public HostSpeed speed() {
        return speed;
    }

    private static int[] number(Object[] keys) {
        Map<Object, Integer> numbers = new HashMap<>();
        int[] result = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            Integer known = numbers.putIfAbsent(keys[i], numbers.size());
            result[i] = known == null ? numbers.size() - 1 : known;
        }
        return result;
    }

    /** A stable counting sort. */
    private static int[] sortedBy(int[] keys, int[] order) {
        int[] next = new int[order.length + 1];
        for (int key : keys) next[key + 1]++;
        for (int key = 1; key < next.length; key++) next[key] += next[key - 1];
        int[] sorted = new int[order.length];
        for (int rank : order) sorted[next[keys[rank]]++] = rank;
        return sorted;
    }
}
