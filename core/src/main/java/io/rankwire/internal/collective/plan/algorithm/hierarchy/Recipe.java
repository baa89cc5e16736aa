package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Phase;
import io.rankwire.internal.collective.plan.algorithm.Pipeline;
import io.rankwire.internal.collective.plan.algorithm.Stage;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import java.util.List;
import java.util.Objects;

/**
 * What runs along the lanes of a team, and in how many segments, for one size.
 *
 * <p>Each segment starts one round after the one before. A round then holds every step of every phase, each for another
 * segment, so the hosts' copies and the network work at the same time.
 */
record Recipe<P extends Phase>(P across, int segments, double nanos) {
    /** Keeps a schedule short: its steps are about those of one segment times their number. */
    private static final int MAX_STEPS = 8192;

    /** The quickest among {@code choices} for a lane's {@code share} of each segment, with the work within the groups. */
    static <P extends Phase> Recipe<P> of(Tiers tiers, int segments, Stage within, List<P> choices, double share) {
        Team lane = tiers.lane(0);
        Recipe<P> best = null;
        for (P across : choices) {
            if (!across.suits(lane)) continue;
            boolean tooLong = segments > 1 && (long) segments * across.steps(lane) > MAX_STEPS;
            double nanos = tooLong ? Double.POSITIVE_INFINITY : nanos(segments, within, across.stage(lane, share));
            if (best == null || nanos < best.nanos) best = new Recipe<>(across, segments, nanos);
        }
        return Objects.requireNonNull(best);
    }

    static double nanos(int segments, Stage within, Stage across) {
        // The longer stage reaches its full flow only when a segment has passed through all its rounds.
        double overlapped = Math.max(0, segments - (1 + Math.max(within.rounds(), across.rounds())) / 2.0);
        return within.nanos(segments)
                + across.nanos(segments)
                - overlapped * Math.min(within.furtherNs(), across.furtherNs());
    }

    /** The most segments worth pricing, if each takes this many steps within a group. */
    static int mostSegments(Tiers tiers, double bytes, int steps) {
        Team group = tiers.largestGroup();
        // Without a core to spare, or with both stages on the network, they would only slow each other.
        if (group.pricing().turn() > 0 || group.pricing().mostOnAHost() < group.size()) return 1;
        // Nor is there anything to overlap without a network.
        if (tiers.lane(0).sharesMemory()) return 1;
        return Math.clamp(MAX_STEPS / steps, 1, Pipeline.mostSegments(bytes / tiers.lanes()));
    }
}
