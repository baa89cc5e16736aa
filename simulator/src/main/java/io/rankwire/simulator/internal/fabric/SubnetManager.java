package io.rankwire.simulator.internal.fabric;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Routes by shortest paths, which it works out for each destination switch on first use, and again after a failure. */
final class SubnetManager {
    static final int UNREACHABLE = Short.MAX_VALUE;

    private final FabricSpec spec;
    private final List<Node> switches;
    private final Random random;
    private final @Nullable Routes[] tables;

    /** The ways to one switch, by the index of the switch that a packet is at. */
    private final class Routes {
        final short[] distances = new short[switches.size()];
        final Link[] @Nullable [] nearer = new Link[switches.size()][];

        Routes(Node goal) {
            Arrays.fill(distances, (short) UNREACHABLE);
            distances[goal.index] = 0;
            var frontier = new ArrayDeque<>(List.of(goal));
            while (!frontier.isEmpty()) {
                Node node = frontier.remove();
                for (Link link : node.links) {
                    if (link.down || link.to.isPort() || distances[link.to.index] != UNREACHABLE) continue;
                    distances[link.to.index] = (short) (distances[node.index] + 1);
                    frontier.add(link.to);
                }
            }
        }

        Link[] from(Node at) {
            Link[] links = nearer[at.index];
            if (links == null) {
                links = at.links.stream()
                        .filter(link ->
                                !link.down && !link.to.isPort() && distances[link.to.index] < distances[at.index])
                        .toArray(Link[]::new);
                nearer[at.index] = links;
            }
            return links;
        }
    }

    SubnetManager(FabricSpec spec, List<Node> switches) {
        this.spec = spec;
        this.switches = switches;
        random = new Random(spec.seed);
        tables = new Routes[switches.size()];
    }

    void fail(Link link) {
        link.fail();
        link.back.fail();
        Arrays.fill(tables, null);
    }

    /** In cables, between two switches. */
    int distance(Node from, Node to) {
        return routes(to).distances[from.index];
    }

    /** The links out of one switch that lead nearer to another. */
    Link[] towards(Node from, Node to) {
        return routes(to).from(from);
    }

    /** The link that a packet takes next, or null if there is none. */
    @Nullable
    Link route(Packet packet) {
        Node at = packet.at;
        Node goal = packet.goal;
        if (at.isPort()) return at.uplink().down ? null : at.uplink();
        Node last = goal.isPort() ? goal.uplink().to : goal;
        if (at.equals(last)) return goal.uplink().down ? null : goal.uplink().back;
        Link[] links = towards(at, last);
        if (links.length == 0) return null;
        int first = goal.position / at.stride % links.length;
        Link best = links[first];
        if (!spec.adaptive) return best;
        for (int i = 1; i < links.length && best.backlogNs() > 0; i++) {
            Link other = links[(first + i) % links.length];
            if (other.backlogNs() < best.backlogNs()) best = other;
        }
        return spec.shape == FabricSpec.Shape.DRAGONFLY && !packet.detoured && packet.hops <= 2
                ? orDetour(packet, best)
                : best;
    }

    /** A dragonfly has few shortest paths. As in UGAL, a packet may once take a random link that is less than half as busy. */
    private Link orDetour(Packet packet, Link direct) {
        if (direct.backlogNs() <= 2 * spec.hopNs) return direct;
        int between = packet.at.links.size();
        while (packet.at.links.get(between - 1).to.isPort()) between--; // Hosts are cabled last.
        Link other = packet.at.links.get(random.nextInt(between));
        packet.detoured = !other.down && 2 * (other.backlogNs() + spec.hopNs) < direct.backlogNs();
        return packet.detoured ? other : direct;
    }

    private Routes routes(Node goal) {
        Routes routes = tables[goal.index];
        if (routes == null) tables[goal.index] = routes = new Routes(goal);
        return routes;
    }
}
