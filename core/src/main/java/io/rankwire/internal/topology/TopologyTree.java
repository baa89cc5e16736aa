package io.rankwire.internal.topology;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Draws a network or a machine as a tree of text. */
public final class TopologyTree {
    private final Map<String, TopologyTree> children = new LinkedHashMap<>();

    private TopologyTree() {}

    /** All switches of a topology, with their hosts. */
    public static String of(Topology topology) {
        Map<Topology.Switch, List<String>> hostsOfLeaf = new LinkedHashMap<>();
        for (String host : topology.hosts()) {
            hostsOfLeaf
                    .computeIfAbsent(topology.leafOf(host), _ -> new ArrayList<>())
                    .add(host);
        }
        var root = new TopologyTree();
        hostsOfLeaf.forEach((leaf, hosts) -> root.below(leaf).child(String.join(", ", hosts)));
        return root.draw("network");
    }

    /** The switches and hosts that a communicator uses, with its ranks. */
    public static String of(Topology topology, Placement placement) {
        Map<String, BitSet> ranksOfHost = new LinkedHashMap<>();
        for (int rank = 0; rank < placement.size(); rank++) {
            ranksOfHost
                    .computeIfAbsent(placement.seat(rank).host(), _ -> new BitSet())
                    .set(rank);
        }
        var root = new TopologyTree();
        ranksOfHost.forEach((host, ranks) -> (topology.isEmpty() ? root : root.below(topology.leafOf(host)))
                .child(host + ": ranks " + ranges(ranks)));
        return root.draw("network");
    }

    /** A host's sockets, NUMA nodes, cores and network devices. */
    public static String of(String host, Machine machine) {
        var root = new TopologyTree();
        Map<Integer, TopologyTree> nodes = new LinkedHashMap<>();
        groupBy(machine.cpus(), cpu -> List.of(cpu.socket(), cpu.numaNode())).forEach((key, cpus) -> {
            var ids = new BitSet();
            cpus.forEach(cpu -> ids.set(cpu.id()));
            long cores = cpus.stream().map(Machine.Cpu::core).distinct().count();
            String label = "NUMA node %s: %s %s, CPUs %s"
                    .formatted(key.get(1), cores, cores == 1 ? "core" : "cores", ranges(ids));
            nodes.putIfAbsent(key.get(1), root.child("socket " + key.getFirst()).child(label));
        });
        for (Machine.Device device : machine.devices()) {
            nodes.getOrDefault(device.numaNode(), root)
                    .child(device.name() + (device.rdma() ? " (RDMA)" : " (network)"));
        }
        return root.draw(host);
    }

    private TopologyTree child(String label) {
        return children.computeIfAbsent(label, _ -> new TopologyTree());
    }

    private TopologyTree below(Topology.Switch at) {
        return (at.parent == null ? this : below(at.parent)).child("switch " + at.name);
    }

    private String draw(String label) {
        var text = new StringBuilder(label).append('\n');
        draw(text, "");
        return text.toString();
    }

    private void draw(StringBuilder text, String indent) {
        int left = children.size();
        for (var child : children.entrySet()) {
            boolean last = --left == 0;
            text.append(indent)
                    .append(last ? "`- " : "|- ")
                    .append(child.getKey())
                    .append('\n');
            child.getValue().draw(text, indent + (last ? "   " : "|  "));
        }
    }

    private static <T, K> Map<K, List<T>> groupBy(List<T> items, Function<T, K> key) {
        Map<K, List<T>> groups = new LinkedHashMap<>();
        for (T item : items)
            groups.computeIfAbsent(key.apply(item), _ -> new ArrayList<>()).add(item);
        return groups;
    }

    private static String ranges(BitSet numbers) {
        List<String> runs = new ArrayList<>();
        int first = numbers.nextSetBit(0);
        while (first >= 0) {
            int end = numbers.nextClearBit(first);
            runs.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
            first = numbers.nextSetBit(end);
        }
        return String.join(",", runs);
    }
}
