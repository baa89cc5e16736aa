package io.rankwire.launcher.hosts;

import io.rankwire.launcher.LaunchException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The ranks of one host, in ascending order. */
public record Placement(Host host, List<Integer> ranks) {
    /**
     * Places {@code size} ranks; hosts that get none are left out. Ranks beyond the slots are spread evenly.
     *
     * @param roundRobin whether consecutive ranks go to different hosts, and do not fill one host first
     */
    public static List<Placement> of(List<Host> hosts, int size, boolean roundRobin) {
        int[] capacity = capacities(hosts, size);
        List<Placement> placements = hosts.stream()
                .map(host -> new Placement(host, new ArrayList<>()))
                .toList();
        List<Integer> open = IntStream.range(0, hosts.size()).boxed().toList();
        for (int rank = 0; rank < size; ) {
            for (int host : open) {
                List<Integer> ranks = placements.get(host).ranks;
                for (int turn = roundRobin ? 1 : capacity[host]; turn > 0 && rank < size; turn--) ranks.add(rank++);
            }
            open = open.stream()
                    .filter(host -> placements.get(host).ranks.size() < capacity[host])
                    .toList();
        }
        return placements.stream()
                .filter(placement -> !placement.ranks.isEmpty())
                .toList();
    }

    /** Each rank's host. */
    public static List<Host> byRank(List<Placement> placements) {
        Host[] hosts = new Host
                [placements.stream().mapToInt(placed -> placed.ranks.size()).sum()];
        for (Placement placed : placements) placed.ranks.forEach(rank -> hosts[rank] = placed.host);
        return List.of(hosts);
    }

    /** The reverse of {@link #byRank}. */
    public static List<Placement> gather(List<Host> byRank) {
        Map<String, Placement> placements = new LinkedHashMap<>();
        for (int rank = 0; rank < byRank.size(); rank++) {
            Host host = byRank.get(rank);
            placements
                    .computeIfAbsent(host.name().toLowerCase(Locale.ROOT), _ -> new Placement(host, new ArrayList<>()))
                    .ranks
                    .add(rank);
        }
        return List.copyOf(placements.values());
    }

    public static long slots(List<Host> hosts) {
        return hosts.stream().mapToLong(Host::slots).sum();
    }

    private static int[] capacities(List<Host> hosts, int size) {
        long most = hosts.stream().mapToLong(Host::maxSlots).sum();
        if (size > most)
            throw LaunchException.usage(size + " ranks do not fit: the hosts' max_slots add up to " + most);
        int[] capacity = hosts.stream().mapToInt(Host::slots).toArray();
        List<Integer> open = IntStream.range(0, hosts.size()).boxed().toList();
        for (long extra = size - slots(hosts); extra > 0; ) {
            open = open.stream()
                    .filter(host -> capacity[host] < hosts.get(host).maxSlots())
                    .toList();
            for (int i = 0; i < open.size() && extra > 0; i++, extra--) capacity[open.get(i)]++;
        }
        return capacity;
    }
}
