package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Link;
import org.jspecify.annotations.Nullable;

/** The direct path on one host: each rank posts its data once, and the others read it there. */
record SharedMemory(boolean available, Link link, HostSpeed speed) implements Offload {
    static final String NAME = "shared-memory";

    /** Up to this many ranks it wins, so a job can start without pricing the others. */
    static final int UNRIVALLED_RANKS = 32;

    /** Reads of the ranks' cache lines overlap, so each adds only this part of a latency. */
    private static final double LINE_SHARE = 1.0 / 16;

    static boolean covers(Collective collective) {
        return collective == Collective.BARRIER
                || collective == Collective.BCAST
                || collective == Collective.ALL_REDUCE
                || collective == Collective.ALL_GATHER
                || collective == Collective.REDUCE_SCATTER
                || collective == Collective.ALL_TO_ALL;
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
        return Order.CANONICAL;
    }

    @Override
    public @Nullable String refusal(Call call) {
        if (call.uneven() && call.collective() == Collective.ALL_TO_ALL) return "it needs counts that all ranks know";
        return available ? null : "it needs 2 to 128 ranks on one host, which share memory";
    }

    @Override
    public double cost(Team team, Collective collective, double bytes) {
        int size = team.size();
        double slowdown = team.pricing().slowdown();
        // Ranks that share a core fetch each line only once between them.
        double lines = Math.clamp(size - 2L, 0, collective == Collective.BCAST ? 1 : size);
        double work = 2 * link.overheadNs() / 3;
        double step =
                (1 + lines * LINE_SHARE) * link.latencyNs() + team.pricing().turn() + work * slowdown;
        double pass = bytes / link.bytesPerNs() * slowdown;
        double reduction = bytes / speed.reduceBytesPerNs() * slowdown;
        double others = (size - 1.0) / size;
        return switch (collective) {
            case ALL_REDUCE ->
                Math.min(
                        step + size * pass + (size - 1) * reduction,
                        2 * step + (2 * others + 1) * pass + others * reduction);
            case REDUCE_SCATTER -> step + others * (2 * pass + reduction);
            case ALL_TO_ALL -> step + others * pass;
            default -> step + pass;
        };
    }
}
