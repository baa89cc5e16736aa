package io.rankwire.internal.topology;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The switches above the hosts, as a tree. Spines that serve the same switches count as one, and a dragonfly group is a
 * switch above its routers whose uplink is its global links. Switches without a parent meet at an unnamed core.
 *
 * <p>Filled in by one thread, parents first, and only read from then on.
 */
public final class Topology {
    /** Far more tiers than any network has. */
    public static final int MAX_DEPTH = 16;

    /** Stands for an uplink whose capacity is not known. */
    public static final double UNKNOWN = 0;

    /** A switch. Its uplink figures are for all links to the next tier together, one way. */
    public static final class Switch {
        final String name;
        final @Nullable Switch parent;
        final double uplinkBytesPerNs;
        final double uplinkLatencyNs;
        final int depth;
        int hostsBelow;

        private Switch(String name, @Nullable Switch parent, double uplinkBytesPerNs, double uplinkLatencyNs) {
            this.name = name;
            this.parent = parent;
            this.uplinkBytesPerNs = uplinkBytesPerNs;
            this.uplinkLatencyNs = uplinkLatencyNs;
            this.depth = parent == null ? 1 : parent.depth + 1;
        }
    }

    boolean uplinksApart;

    private final String source;
    private final Map<String, Switch> leafOfHost = new HashMap<>();
    private final List<String> hosts = new ArrayList<>();

    /** An empty topology, in which all hosts are equally near. {@code source} names its origin in messages. */
    public Topology(String source) {
        this.source = source;
    }

    /**
     * Adds a switch.
     *
     * @param uplinkBytesPerNs or {@link #UNKNOWN}
     * @param uplinkLatencyNs what one hop up or down adds to the latency between two hosts on one leaf
     */
    public Switch addSwitch(String name, @Nullable Switch parent, double uplinkBytesPerNs, double uplinkLatencyNs) {
        var added = new Switch(name, parent, uplinkBytesPerNs, uplinkLatencyNs);
        if (added.depth > MAX_DEPTH) {
            throw new IllegalArgumentException("switch " + name + " lies more than " + MAX_DEPTH + " tiers deep");
        }
        return added;
    }

    /** Says that flows cannot use a switch's uplinks as one pool, so that two may meet on one while another idles. */
    public void keepUplinksApart() {
        uplinksApart = true;
    }

    /** Attaches a host. One that is attached twice stays where it was first. */
    public void addHost(String host, Switch leaf) {
        if (leafOfHost.putIfAbsent(host.toLowerCase(Locale.ROOT), leaf) != null) return;
        hosts.add(host);
        for (Switch above = leaf; above != null; above = above.parent) above.hostsBelow++;
    }

    /** From each host's {@code SLURM_TOPOLOGY_ADDR}, cut down to the switches: dot-separated, top first. */
    public static Topology ofSwitchPaths(List<String> hosts, List<String> paths) {
        var topology = new Topology("SLURM_TOPOLOGY_ADDR");
        Map<String, Switch> byPath = new HashMap<>();
        for (int i = 0; i < hosts.size(); i++) {
            Switch parent = null;
            var path = new StringBuilder();
            for (String name : paths.get(i).split("\\.", -1)) {
                String key = path.append(name).append('.').toString();
                if (!byPath.containsKey(key)) byPath.put(key, topology.addSwitch(name, parent, UNKNOWN, 0));
                parent = byPath.get(key);
            }
            if (parent != null) topology.addHost(hosts.get(i), parent);
        }
        return topology;
    }

    public boolean isEmpty() {
        return hosts.isEmpty();
    }

    /** The hosts in the order added. */
    public List<String> hosts() {
        return List.copyOf(hosts);
    }

    /** The host's leaf switch. Letter case is ignored, and so is a domain that the topology does not give. */
    Switch leafOf(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        Switch leaf = leafOfHost.get(name);
        if (leaf == null && name.indexOf('.') > 0) leaf = leafOfHost.get(name.substring(0, name.indexOf('.')));
        if (leaf == null) {
            throw new IllegalArgumentException(
                    source + ": host " + host + " is on no switch; add it to a Nodes= list, or run with --no-topology");
        }
        return leaf;
    }
}
