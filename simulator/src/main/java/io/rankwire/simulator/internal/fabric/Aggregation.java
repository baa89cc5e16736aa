package io.rankwire.simulator.internal.fabric;

import io.rankwire.internal.collective.plan.select.InNetwork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One reduction in the switches, as SHARP does it. The members' vectors stream up a tree in segments, each switch
 * passing a segment on once all its children have sent theirs, and the result streams down the same tree.
 */
public final class Aggregation {
    private static final int MAX_SEGMENTS = 32;

    private final Fabric fabric;
    private final int segments;
    private final long segmentBytes;
    private final IntConsumer onResult;
    private final Runnable onLost;
    private final Vertex[] members;
    private final Map<Node, Vertex> vertices = new HashMap<>();
    private final Vertex root;

    /** A member, or a switch. */
    private final class Vertex {
        final Node node;
        final int member;
        final List<Vertex> children = new ArrayList<>();
        final int[] arrivals = new int[segments];

        @Nullable
        Vertex parent;

        int results;

        Vertex(Node node, int member) {
            this.node = node;
            this.member = member;
        }

        void up(int segment) {
            if (++arrivals[segment] < children.size()) return;
            Vertex above = parent;
            if (above == null) down();
            else pass(above, () -> above.up(segment));
        }

        void down() {
            for (Vertex child : children) pass(child, child::down);
            if (member >= 0 && ++results == segments) onResult.accept(member);
        }

        void pass(Vertex to, Runnable then) {
            fabric.send(node, to.node, segmentBytes, 0, new Message() {
                @Override
                protected void arrived() {
                    then.run();
                }

                @Override
                protected void lost() {
                    onLost.run();
                }
            });
        }

        <T> T combine(List<T> values, java.util.function.BinaryOperator<T> operation) {
            return member >= 0
                    ? values.get(member)
                    : children.stream()
                            .map(child -> child.combine(values, operation))
                            .reduce(operation)
                            .orElseThrow();
        }
    }

    /** {@code hosts} has each member's host, and {@code onResult} hears of each member that has the whole result. */
    public Aggregation(Fabric fabric, int[] hosts, long bytes, IntConsumer onResult, Runnable onLost) {
        this.fabric = fabric;
        this.onResult = onResult;
        this.onLost = onLost;
        segments = segments(bytes);
        segmentBytes = Math.ceilDiv(bytes, segments);
        members = new Vertex[hosts.length];
        Set<Node> leaves = new LinkedHashSet<>();
        for (int host : hosts) leaves.add(fabric.port(host, 0).uplink().to);
        root = new Vertex(centre(leaves), -1);
        vertices.put(root.node, root);
        for (int member = 0; member < hosts.length; member++) {
            members[member] = new Vertex(fabric.port(hosts[member], 0), member);
            attach(members[member], members[member].node.uplink().to);
        }
    }

    /** What the selector is told of these switches. */
    public static InNetwork offer(Fabric fabric) {
        FabricSpec spec = fabric.spec;
        return new InNetwork(fabric.payloadBytesPerNs(), MAX_SEGMENTS, Fabric.MTU_BYTES, spec.overheadNs);
    }

    public void contribute(int member) {
        for (int segment = 0; segment < segments; segment++) members[member].up(segment);
    }

    /** Combines the members' values as the tree does. */
    public <T> T combine(List<T> values, java.util.function.BinaryOperator<T> operation) {
        return root.combine(values, operation);
    }

    private static int segments(long bytes) {
        return Math.clamp(bytes / Fabric.MTU_BYTES, 1, MAX_SEGMENTS);
    }

    /** The switch whose farthest leaf is nearest. */
    private Node centre(Set<Node> leaves) {
        Node best = leaves.iterator().next();
        int bestReach = SubnetManager.UNREACHABLE;
        for (Node candidate : fabric.cabling.switches) {
            int reach = 0;
            for (Node leaf : leaves) reach = Math.max(reach, fabric.manager.distance(candidate, leaf));
            if (reach < bestReach) {
                best = candidate;
                bestReach = reach;
            }
        }
        return best;
    }

    private void attach(Vertex child, Node above) {
        Vertex parent = vertices.get(above);
        if (parent == null) {
            parent = new Vertex(above, -1);
            vertices.put(above, parent);
            Link[] ways = fabric.manager.towards(above, root.node);
            attach(parent, ways.length == 0 ? root.node : ways[0].to); // With no way, its segments will be lost.
        }
        child.parent = parent;
        parent.children.add(child);
    }
}
