package io.rankwire.internal.transport;

import io.rankwire.spi.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * One rank's open transports, and the lanes chosen to each peer.
 *
 * @param transports the cheapest first
 * @param routes by peer, the lane for small messages first; empty for the rank itself
 */
public record Network(List<Transport> transports, List<List<Route>> routes) {
    /** The memory for direct collectives, if a transport has any. */
    public Optional<CommonMemory> commonMemory() {
        for (Transport transport : transports) {
            if (transport instanceof CommonMemory memory) return Optional.of(memory);
        }
        return Optional.empty();
    }

    /** Whether all peers are reached through the common memory's transport. If one rank finds so, all do. */
    public boolean isAllCommonMemory() {
        for (List<Route> lanes : routes) {
            if (!lanes.isEmpty() && !(lanes.getFirst().transport() instanceof CommonMemory)) return false;
        }
        return true;
    }

    /** Such as {@code shm to 1-3; tcp/eth0+tcp/eth1 to 4-7}. */
    public String describe() {
        Map<String, List<Integer>> peersByLanes = new LinkedHashMap<>();
        for (int peer = 0; peer < routes.size(); peer++) {
            String lanes = routes.get(peer).stream().map(Route::label).collect(Collectors.joining("+"));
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
