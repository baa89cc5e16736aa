package io.rankwire.simulator.internal.replay;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.Candidate;
import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.plan.select.Load;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.collective.plan.select.RankFacts;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Links;
import io.rankwire.internal.topology.Seat;
import io.rankwire.simulator.internal.fabric.Aggregation;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job that is only described: its fabric, where its ranks are, and the selector that it would have. */
public final class Scenario {
    /** Round figures for shared memory, between ranks of one host. */
    static final io.rankwire.internal.topology.Link WITHIN_HOST = new io.rankwire.internal.topology.Link(150, 0, 10);

    /** As in a real job, a host with more ranks takes no group steps. */
    private static final int MOST_SHARING = 512;

    final FabricSpec spec;
    final int[] hosts;
    final Planner planner;

    public Scenario(String description, int ranks, int ranksPerHost, boolean random, Settings settings) {
        spec = FabricSpec.parse(description, Math.ceilDiv(ranks, ranksPerHost));
        var fabric = new Fabric(spec);
        hosts = fabric.place(ranks, ranksPerHost, random);
        RankFacts first = RankFacts.of(settings, new Seat("", 1, -1), Map.of());
        List<RankFacts> facts = IntStream.of(hosts)
                .mapToObj(host -> first.at(new Seat(Fabric.hostName(host), ranksPerHost, -1)))
                .toList();
        var between =
                new io.rankwire.internal.topology.Link(spec.latencyNs, spec.overheadNs, fabric.payloadBytesPerNs());
        Cluster cluster = Cluster.of(facts, new Links(WITHIN_HOST, between, spec.rails), fabric.topology(), spec.speed);
        planner = cluster.planner(IntStream.range(0, ranks).toArray(), ranksPerHost <= MOST_SHARING);
        if (spec.sharp) planner.offer(Aggregation.offer(fabric));
    }

    /** Replays one call by an algorithm, or with null by the selector's choice. */
    public Outcome run(Collective collective, long bytes, @Nullable String algorithm) {
        Call call = call(collective, bytes);
        String name = algorithm == null ? planner.choose(call) : Algorithms.name(collective, algorithm);
        return new Replay(this, call, name).run(bytes);
    }

    /** Replays every algorithm that can serve the call in about {@code maxSteps} for all ranks together. */
    public List<Outcome> runAll(Collective collective, long bytes, long maxSteps) {
        Call call = call(collective, bytes);
        List<Outcome> outcomes = new ArrayList<>();
        for (Candidate candidate : planner.candidates(call)) {
            if (candidate.refusal() != null) continue;
            var replay = new Replay(this, call, candidate.name());
            if (replay.estimatedSteps() <= maxSteps) outcomes.add(replay.run(bytes));
        }
        return outcomes;
    }

    Call call(Collective collective, long bytes) {
        return Load.call(collective, bytes, hosts.length, true);
    }
}
