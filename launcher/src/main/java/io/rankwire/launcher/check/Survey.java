package io.rankwire.launcher.check;

import io.rankwire.launcher.hosts.Host;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** All that a check has measured. Hosts go by their places in {@link #hosts}. */
public final class Survey {
    final List<Host> hosts;
    final SortedMap<Integer, HostFacts> facts = new TreeMap<>();

    /** Why no rank starts on a host. */
    final SortedMap<Integer, String> failures = new TreeMap<>();

    final List<Reach> rails = new ArrayList<>();
    final List<Speed> links = new ArrayList<>();

    /** The steps whose jobs failed, for a reason that {@code jrun} has printed. */
    final List<String> unfinished = new ArrayList<>();

    Survey(List<Host> hosts) {
        this.hosts = hosts;
    }

    String name(int host) {
        return hosts.get(host).nameWithoutUser();
    }

    /** A dead rail for each direction of a pair that has no live one. */
    List<Reach> cuts() {
        Map<List<Integer>, Reach> best = new LinkedHashMap<>();
        for (Reach rail : rails)
            best.merge(
                    List.of(rail.from(), rail.to()),
                    rail,
                    (one, other) -> one.fault().isEmpty() ? one : other);
        return best.values().stream().filter(rail -> !rail.fault().isEmpty()).toList();
    }
}
