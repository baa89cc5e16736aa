package io.rankwire.launcher.check;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What was measured between two hosts.
 *
 * @param lane such as {@code tcp/eth0}, or several with {@code +}
 * @param latencyUs half a round trip
 */
record Speed(int low, int high, String lane, double latencyUs, double megabytesPerSecond) {
    /** Healthy links differ by up to twice, with the switches between them and their adapters' NUMA nodes. */
    private static final double BANDWIDTH_FACTOR = 3;

    private static final double LATENCY_FACTOR = 5;
    private static final Pattern AFTER_TRANSPORT = Pattern.compile("[/+].*");

    /** What three quarters of these links do not beat, so that it stays a healthy figure when most are slow. */
    static Speed typical(List<Speed> links) {
        double[] latencies =
                links.stream().mapToDouble(Speed::latencyUs).sorted().toArray();
        double[] bandwidths =
                links.stream().mapToDouble(Speed::megabytesPerSecond).sorted().toArray();
        int quarter = (links.size() - 1) / 4;
        return new Speed(-1, -1, "", latencies[quarter], bandwidths[links.size() - 1 - quarter]);
    }

    /** Only links of one transport can be compared. */
    static Collection<List<Speed>> byTransport(List<Speed> links) {
        return links.stream()
                .collect(Collectors.groupingBy(Speed::transport, TreeMap::new, Collectors.toList()))
                .values();
    }

    static Set<Speed> slowAmong(List<Speed> links) {
        Set<Speed> slow = new HashSet<>();
        for (List<Speed> alike : byTransport(links)) {
            Speed typical = typical(alike);
            alike.stream().filter(link -> link.isFarBelow(typical)).forEach(slow::add);
        }
        return slow;
    }

    static Speed of(List<String> fields) {
        return new Speed(
                Integer.parseInt(fields.get(0)),
                Integer.parseInt(fields.get(1)),
                fields.get(2),
                Double.parseDouble(fields.get(3)),
                Double.parseDouble(fields.get(4)));
    }

    void print() {
        Records.print(low, high, lane, latencyUs, megabytesPerSecond);
    }

    private boolean isFarBelow(Speed typical) {
        return megabytesPerSecond * BANDWIDTH_FACTOR < typical.megabytesPerSecond
                || latencyUs > LATENCY_FACTOR * typical.latencyUs;
    }

    /** The better of each figure. */
    Speed bestWith(Speed again) {
        return new Speed(
                low,
                high,
                lane,
                Math.min(latencyUs, again.latencyUs),
                Math.max(megabytesPerSecond, again.megabytesPerSecond));
    }

    boolean touches(int host) {
        return low == host || high == host;
    }

    String transport() {
        return AFTER_TRANSPORT.matcher(lane).replaceFirst("");
    }

    /** The same link, where the hosts have other numbers. */
    Speed among(List<Integer> hosts) {
        return new Speed(hosts.get(low), hosts.get(high), lane, latencyUs, megabytesPerSecond);
    }
}
