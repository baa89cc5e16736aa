package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.topology.Placement;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reduction in the switches, which pass a vector on in segments.
 *
 * @param bytesPerNs of one link; 0 where no switch serves the call
 * @param overheadNs processor time at each end
 */
public record InNetwork(double bytesPerNs, int maxSegments, int minSegmentBytes, double overheadNs) implements Offload {
    public static final String NAME = "in-network";

    /** Stands in where none was offered, so that forcing it is refused with a reason. */
    static final InNetwork ABSENT = new InNetwork(0, 1, 1, 0);

    public static final long MAX_BYTES = 1 << 30;

    static boolean covers(Collective collective) {
        return collective == Collective.ALL_REDUCE || collective == Collective.BARRIER;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean offers(Collective collective) {
        return covers(collective);
    }

    @Override
    public Order order() {
        return Order.ANY;
    }

    @Override
    public @Nullable String refusal(Call call) {
        if (bytesPerNs == 0) return "the switches do not reduce, or not this type and operation";
        return call.count() * call.unitBytes() > MAX_BYTES ? "the switches take at most 1 GiB" : null;
    }

    @Override
    public double cost(Team team, Collective collective, double bytes) {
        Placement placement = team.placement();
        double latencyNs = 0;
        int links = 0;
        for (int level = 0; level < placement.levels() && (level == 0 || spans(placement, level)); level++) {
            latencyNs += placement.exit(level, 0).latencyNs();
            links += 2;
        }
        double segments = Math.clamp(Math.floor(bytes / minSegmentBytes), 1, maxSegments);
        double segmentsInTurn = segments * team.pricing().mostOnAHost() + links - 1;
        return team.size() == 1
                ? Double.MAX_VALUE
                : 2 * overheadNs + latencyNs + segmentsInTurn * bytes / segments / bytesPerNs;
    }

    private static boolean spans(Placement placement, int level) {
        return IntStream.range(0, placement.size()).anyMatch(rank -> placement.group(level, rank) > 0);
    }
}
