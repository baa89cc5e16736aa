package io.rankwire.internal.transport;

import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** One rank's open transports, which it asks for the lanes to a peer when those are first needed. */
public final class Network {
    /** An open transport, and the ranks that could not take part in it. */
    record Opened(String name, Transport transport, BitSet absent) {}

    private final int self;
    private final int size;
    private final List<Opened> opened;

    Network(int self, int size, List<Opened> opened) {
        this.self = self;
        this.size = size;
        this.opened = opened;
    }

    /** The cheapest first. */
    public List<Transport> transports() {
        List<Transport> transports = new ArrayList<>();
        for (Opened each : opened) transports.add(each.transport);
        return transports;
    }

    /** The lane for small messages first; empty for the rank itself. */
    public List<Route> routesTo(int peer) {
        if (peer == self) return List.of();
        List<Route> candidates = new ArrayList<>();
        for (Opened each : opened) {
            if (each.absent.get(peer)) continue;
            List<LaneCost> rails = each.transport.reach(peer);
            for (int rail = 0; rail < rails.size(); rail++)
                candidates.add(new Route(each.name, each.transport, rail, rails.get(rail)));
        }
        return LaneChoice.choose(candidates);
    }

    /** The memory for group steps, if a transport has any. */
    public Optional<CommonMemory> commonMemory() {
        for (Transport transport : transports()) {
            if (transport instanceof CommonMemory memory) return Optional.of(memory);
        }
        return Optional.empty();
    }

    /** Whether all peers are reached through the common memory's transport. If one rank finds so, all do. */
    public boolean isAllCommonMemory() {
        for (int peer = 0; peer < size; peer++) {
            List<Route> lanes = routesTo(peer);
            if (!lanes.isEmpty() && !(lanes.getFirst().transport() instanceof CommonMemory)) return false;
        }
        return true;
    }

    /** Such as {@code shm to 1-3; tcp/eth0+tcp/eth1 to 4-7}. */
    public String describe() {
        Map<String, List<Integer>> peersByLanes = new LinkedHashMap<>();
        for (int peer = 0; peer < size; peer++) {
            String lanes = routesTo(peer).stream().map(Route::label).collect(Collectors.joining("+"));
            if (!lanes.isEmpty())
                peersByLanes.computeIfAbsent(lanes, _ -> new ArrayList<>()).add(peer);
        }
        var text = new StringJoiner("; ").setEmptyValue("no peers");
        peersByLanes.forEach((lanes, peers) -> text.add(lanes + " to " + ranges(peers)));
        return text.toString();
    }

    private static String ranges(List<Integer> ascending) {
        var text = new StringJoiner(",");
        for (int first = 0, last = 0; first < ascending.size(); first = ++last) {
            while (last + 1 < ascending.size() && ascending.get(last + 1) == ascending.get(last) + 1) last++;
            text.add(ascending.get(first) + (last == first ? "" : "-" + ascending.get(last)));
        }
        return text.toString();
    }
}
