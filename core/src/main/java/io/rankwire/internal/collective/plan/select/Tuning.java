package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Link;
import io.rankwire.internal.topology.Links;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** What was measured on a cluster. A figure that is null keeps its default. */
public record Tuning(
        @Nullable Link withinHost,
        @Nullable Link betweenHosts,
        @Nullable HostSpeed speed,
        List<Series> series) {
    /** The times of one algorithm, which count for communicators of that many ranks on that many hosts. */
    public record Series(
            Collective collective, String algorithm, int ranks, int hosts, SortedMap<Long, Double> nanosByBytes) {}

    Links applyTo(Links links) {
        return new Links(
                withinHost == null ? links.withinHost() : withinHost,
                betweenHosts == null ? links.betweenHosts() : betweenHosts,
                links.rails());
    }
}
