package io.rankwire.internal.transport;

import io.rankwire.spi.LaneCost;
import java.util.ArrayList;
import java.util.List;

/** Picks a pair's lanes. Both ends see the same candidates in the same order, so they agree. */
final class LaneChoice {
    /** A slower rail would hold up a striped message by more than it adds. */
    private static final double SLOWEST_RAIL = 0.25;

    private static final int MAX_RAILS = 8;

    private LaneChoice() {}

    /** The lane for small messages first, and then the other rails of its transport that long messages use too. */
    static List<Route> choose(List<Route> candidates) {
        if (candidates.size() <= 1) return candidates;
        Route best = candidates.getFirst();
        for (Route candidate : candidates) {
            if (beats(candidate.cost(), best.cost())) best = candidate;
        }
        List<Route> rails = new ArrayList<>(List.of(best));
        for (Route other : candidates) {
            boolean sibling = other.transportName().equals(best.transportName()) && other.rail() != best.rail();
            boolean fast =
                    other.cost().bytesPerNs() >= SLOWEST_RAIL * best.cost().bytesPerNs();
            if (sibling && fast && rails.size() < MAX_RAILS) rails.add(other);
        }
        return rails;
    }

    /** By the time of a message of 4 KiB, so that among lanes of like latency the wider wins. */
    private static boolean beats(LaneCost one, LaneCost other) {
        return timeNs(one) < timeNs(other);
    }

    private static double timeNs(LaneCost cost) {
        return cost.latencyNs() + 2 * cost.overheadNs() + 4096 / cost.bytesPerNs();
    }
}
