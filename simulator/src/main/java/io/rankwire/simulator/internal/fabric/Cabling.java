package io.rankwire.simulator.internal.fabric;

import io.rankwire.internal.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Builds a fabric's switches and cables. Each rail is a plane of its own, with the same shape. */
final class Cabling {
    /**
     * A dragonfly's routers have few direct links to each other, so most traffic detours over two, and detours meet. The
     * share was fitted with {@code jrun sim --survey}.
     */
    private static final double DRAGONFLY_SHARE = 1.0 / 3;

    final List<Node> ports = new ArrayList<>();
    final List<Node> switches = new ArrayList<>();
    final List<Link> links = new ArrayList<>();
    private final FabricSpec spec;
    private final Clock clock;
    private int rail;

    Cabling(FabricSpec spec, Clock clock) {
        this.spec = spec;
        this.clock = clock;
        for (rail = 0; rail < spec.rails; rail++) {
            List<Node> lowest = switch (spec.shape) {
                case CROSSBAR -> tier("switch", 1, 1);
                case FAT_TREE -> fatTree();
                case DRAGONFLY -> dragonfly();
            };
            for (Node port : tier("host", 0, spec.hosts))
                cable(port, lowest.get(port.position / spec.leaf), spec.bytesPerNs, spec.latencyNs / 2);
        }
    }

    /** The switches as the selector sees them. */
    Topology topology() {
        var topology = new Topology("the simulated fabric");
        if (spec.shape == FabricSpec.Shape.CROSSBAR) return topology;
        boolean tree = spec.shape == FabricSpec.Shape.FAT_TREE;
        double link = spec.bytesPerNs * spec.rails * (tree ? 1 : DRAGONFLY_SHARE);
        double leafUplink =
                tree ? spec.leaf / spec.oversubscription * link : (spec.group - 1 + spec.globalLinks) * link;
        double groupUplink = tree ? spec.group * leafUplink : spec.group * spec.globalLinks * link;
        if (!tree || !spec.adaptive) topology.keepUplinksApart();
        Topology.Switch group = null;
        for (int leaf = 0; leaf < spec.leaves(); leaf++) {
            if (leaf % spec.group == 0)
                group = topology.addSwitch((tree ? "pod" : "group") + leaf / spec.group, null, groupUplink, spec.hopNs);
            var lowest = topology.addSwitch(
                    (tree ? "leaf" : "router") + leaf, group, leafUplink, tree ? spec.hopNs : spec.hopNs / 2);
            for (int host = leaf * spec.leaf; host < Math.min(spec.hosts, (leaf + 1) * spec.leaf); host++)
                topology.addHost(Fabric.hostName(host), lowest);
        }
        return topology;
    }

    /** Only the leaves are oversubscribed. A third tier joins the pods at full bisection. */
    private List<Node> fatTree() {
        int up = spec.uplinks();
        double bytesPerNs = spec.bytesPerNs * spec.leaf / spec.oversubscription / up;
        List<Node> leaves = tier("leaf", 1, spec.leaves());
        List<Node> spines = tier("spine", 2, spec.groups() * up);
        for (Node leaf : leaves) {
            for (int i = 0; i < up; i++)
                cable(leaf, spines.get(leaf.position / spec.group * up + i), bytesPerNs, spec.hopNs);
        }
        if (spec.tiers == 2) return leaves;
        List<Node> cores = tier("core", 3, up * spec.group);
        for (Node spine : spines) {
            spine.stride = up;
            for (int i = 0; i < spec.group; i++)
                cable(spine, cores.get(spine.position % up * spec.group + i), bytesPerNs, spec.hopNs);
        }
        return leaves;
    }

    /** All routers of a group are joined, and all groups, each pair by as many cables as there are ports for. */
    private List<Node> dragonfly() {
        int groups = spec.groups();
        List<Node> routers = tier("router", 1, groups * spec.group);
        for (Node router : routers) {
            for (int other = router.position + 1; other % spec.group != 0; other++)
                cable(router, routers.get(other), spec.bytesPerNs, spec.hopNs);
        }
        int[] used = new int[groups];
        for (int copy = 0; groups > 1 && copy < spec.group * spec.globalLinks / (groups - 1); copy++) {
            for (int one = 0; one < groups; one++) {
                for (int other = one + 1; other < groups; other++) {
                    cable(
                            routers.get(one * spec.group + (used[one]++ % spec.group)),
                            routers.get(other * spec.group + (used[other]++ % spec.group)),
                            spec.bytesPerNs,
                            spec.hopNs);
                }
            }
        }
        return routers;
    }

    private List<Node> tier(String name, int tier, int count) {
        List<Node> all = tier == 0 ? ports : switches;
        List<Node> made = new ArrayList<>();
        for (int position = 0; position < count; position++) {
            var node = new Node(name + position + (rail == 0 ? "" : "/" + rail), tier, rail, position);
            node.index = all.size();
            all.add(node);
            made.add(node);
        }
        return made;
    }

    private void cable(Node one, Node other, double bytesPerNs, double latencyNs) {
        var there = new Link(clock, one, other, bytesPerNs, latencyNs);
        var back = new Link(clock, other, one, bytesPerNs, latencyNs);
        there.back = back;
        back.back = there;
        one.links.add(there);
        other.links.add(back);
        Collections.addAll(links, there, back);
    }
}
