package io.rankwire.internal.job;

import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.plan.select.RankFacts;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Link;
import io.rankwire.internal.topology.Links;
import io.rankwire.internal.topology.Seat;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Route;
import io.rankwire.spi.LaneCost;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the facts that the choice of algorithms depends on, so that all ranks have the same. Each contributes its
 * worst lane within its host and beyond it (latency, overhead, bandwidth), its fewest rails, and its {@link RankFacts}.
 */
final class ClusterSurvey {
    private static final int FACTS_OFFSET = 6 * Double.BYTES + Integer.BYTES;

    /** Where the job has no such pair. */
    private static final Link NO_LINK = new Link(0, 0, Double.MAX_VALUE);

    private Link within = NO_LINK;
    private Link between = NO_LINK;
    private int rails = Integer.MAX_VALUE;

    private ClusterSurvey() {}

    /** All ranks call this together. */
    static Cluster conduct(
            Bootstrap bootstrap, Settings settings, Roster roster, Network network, @Nullable Simulation simulation) {
        var mine = new ClusterSurvey();
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            List<Route> routes = network.routesTo(peer);
            if (!routes.isEmpty()) mine.add(routes, roster.hostOf(peer) == roster.hostOf(bootstrap.rank()));
        }
        RankFacts own = RankFacts.local(
                settings, bootstrap.hostName(), roster.cores, roster.localSize, sharing(bootstrap, roster, network));
        byte[] facts = (bootstrap.rank() == 0 ? own : own.withoutPolicy()).encode();
        ByteBuffer contribution = ByteBuffer.allocate(FACTS_OFFSET + facts.length);
        put(contribution, mine.within);
        put(contribution, mine.between);
        contribution.putInt(mine.rails).put(facts);

        var all = new ClusterSurvey();
        List<RankFacts> everyones = new ArrayList<>();
        byte[] previous = {};
        for (byte[] bytes : bootstrap.exchange(contribution.array())) {
            // Neighbours mostly say the same, and a thousand ranks in one JVM would decode it a million times.
            everyones.add(Arrays.equals(bytes, previous) ? everyones.getLast() : all.read(bytes));
            previous = bytes;
        }
        Link fallback = new Link(150, 40, 10);
        Link inside = all.within.bytesPerNs() == NO_LINK.bytesPerNs() ? fallback : all.within;
        boolean oneHost = all.between.bytesPerNs() == NO_LINK.bytesPerNs();
        var links = new Links(inside, oneHost ? inside : all.between, oneHost ? 1 : all.rails);
        return simulation == null
                ? Cluster.of(everyones, links)
                : Cluster.of(everyones, links, simulation.topology(), simulation.speed());
    }

    /** A rank that has its host to itself lacks nothing. */
    private static Seat.Sharing sharing(Bootstrap bootstrap, Roster roster, Network network) {
        Seat.Sharing sharing = Seat.Sharing.MEMORY;
        boolean oneHeap = roster.localSize > 1;
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            if (peer == bootstrap.rank() || roster.hostOf(peer) != roster.hostOf(bootstrap.rank())) continue;
            if (!(network.routesTo(peer).getFirst().transport() instanceof CommonMemory memory)
                    || memory.ranks() > CommonMemory.MAX_RANKS) return Seat.Sharing.NONE;
            if (memory.copiesOnce()) sharing = Seat.Sharing.SINGLE_COPY;
            oneHeap &= memory.sibling(memory.indexOf(peer)) != null;
        }
        return oneHeap ? Seat.Sharing.HEAP : sharing;
    }

    private void add(List<Route> routes, boolean sameHost) {
        LaneCost cost = routes.getFirst().cost();
        var link = new Link(cost.latencyNs(), cost.overheadNs(), cost.bytesPerNs());
        if (sameHost) {
            within = worse(within, link);
        } else {
            between = worse(between, link);
            rails = Math.min(rails, routes.size());
        }
    }

    private RankFacts read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        within = worse(within, new Link(in.getDouble(), in.getDouble(), in.getDouble()));
        between = worse(between, new Link(in.getDouble(), in.getDouble(), in.getDouble()));
        rails = Math.min(rails, in.getInt());
        return RankFacts.decode(Arrays.copyOfRange(bytes, FACTS_OFFSET, bytes.length));
    }

    private static void put(ByteBuffer out, Link link) {
        out.putDouble(link.latencyNs()).putDouble(link.overheadNs()).putDouble(link.bytesPerNs());
    }

    private static Link worse(Link one, Link other) {
        return new Link(
                Math.max(one.latencyNs(), other.latencyNs()),
                Math.max(one.overheadNs(), other.overheadNs()),
                Math.min(one.bytesPerNs(), other.bytesPerNs()));
    }
}
