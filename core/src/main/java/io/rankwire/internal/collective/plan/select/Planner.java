package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.SharedMemory;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.topology.Placement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses and writes the schedules of one communicator, for any of its ranks. Single-threaded. */
public final class Planner {
    private final Cluster cluster;
    private final int[] worldRanks;
    private final boolean sharedMemory;
    private final List<Offload> offloads = new ArrayList<>();
    private final Map<Collective, List<Algorithm>> algorithms = new EnumMap<>(Collective.class);
    private final Map<Collective, String> overrides = new EnumMap<>(Collective.class);
    private boolean controlBlocks = true;
    private @Nullable Placement placement;
    private @Nullable Team byNearness;
    private @Nullable Team byRank;

    Planner(Cluster cluster, int[] worldRanks, boolean sharedMemory) {
        this.cluster = cluster;
        this.worldRanks = worldRanks;
        this.sharedMemory = sharedMemory;
    }

    /**
     * Has messages stand in for this host's group steps, before the first plan. It changes no choice and no result, since
     * whether a communicator gets control blocks depends on how soon those of closed ones were read.
     */
    public void withoutControlBlocks() {
        controlBlocks = false;
    }

    /** Adds a candidate, such as reduction in the switches. All ranks must add the same, before the first plan. */
    public void offer(Offload offload) {
        offloads.add(offload);
    }

    /** Forces an algorithm on this communicator alone. All ranks must do the same, before the first plan. */
    public void force(Collective collective, String algorithm) {
        overrides.put(collective, algorithm);
    }

    /** The plan for a user's call. Throws {@link IllegalArgumentException} if a forced algorithm cannot serve it. */
    public Plan plan(Call call, int rank) {
        return planOf(choose(call), call, rank);
    }

    /** The plan for a call of the library's own, which no setting forces. */
    public Plan planUnforced(Call call, int rank) {
        return planOf(quickest(call), call, rank);
    }

    /** The plan by a given algorithm. Throws {@link IllegalArgumentException} if that cannot serve the call. */
    public Plan planWith(String algorithm, Call call, int rank) {
        return planOf(requireFit(algorithm, call), call, rank);
    }

    /** The name of the algorithm that {@link #plan} takes. */
    public String choose(Call call) {
        String forced = forced(call);
        return forced == null ? quickest(call) : requireFit(forced, call);
    }

    /** Every candidate for a call, with its predicted time or the reason why it is out. */
    public List<Candidate> candidates(Call call) {
        Order needed = neededOrder(call);
        List<Candidate> candidates = new ArrayList<>();
        var corrections = new Corrections(this, cluster.tuning(), call);
        for (Offload offload : offloads) {
            if (!offload.offers(call.collective())) continue;
            candidates.add(priced(offload.name(), refusal(offload, call, needed), call, needed, corrections));
        }
        for (Algorithm algorithm : algorithms(call.collective())) {
            String refusal = refusal(algorithm, call, needed);
            if (refusal == null && algorithm instanceof SharedMemory shared && !SharedMemory.NAME.equals(forced(call)))
                refusal = shared.reservation(team(algorithm, needed), call);
            candidates.add(priced(algorithm.name(), refusal, call, needed, corrections));
        }
        return candidates;
    }

    public Placement placement() {
        if (placement == null) placement = cluster.placement().restrictTo(worldRanks);
        return placement;
    }

    Schedule schedule(String name, Call call, int rank) {
        Algorithm algorithm = algorithm(name, call.collective());
        return algorithm.schedule(team(algorithm, neededOrder(call)), rank, call, controlBlocks);
    }

    /** The model's time for even blocks and a commutative operation; NaN if that algorithm is out. */
    double modelNanos(String name, Call call, double bytes) {
        Offload offload = offload(name);
        if (offload != null) return offload.cost(team(true), call.collective(), bytes);
        Algorithm algorithm = algorithm(name, call.collective());
        Team team = team(algorithm, Order.ANY);
        return algorithm.refusal(team, call) == null ? algorithm.costAlone(team, bytes) : Double.NaN;
    }

    private @Nullable String forced(Call call) {
        return overrides.getOrDefault(call.collective(), cluster.forced(call.collective()));
    }

    private Plan planOf(String name, Call call, int rank) {
        return new Plan(this, call, rank, name, offload(name) != null);
    }

    /** Where one group step is sure to win, a job on a small host starts without loading or pricing the others. */
    private String quickest(Call call) {
        boolean unrivalled = worldRanks.length <= MemoryGroup.MAX_MEMBERS
                && cluster.tuning() == null
                && SharedMemory.isUnrivalled(
                        call.collective(), placement().seat(0).sharing())
                && !SharedMemory.exchangesCounts(call)
                && team(true).isOneGroup()
                && new SharedMemory(call.collective()).reservation(team(true), call) == null;
        return unrivalled ? SharedMemory.NAME : best(candidates(call));
    }

    private static String best(List<Candidate> candidates) {
        Candidate best = candidates.getFirst();
        for (Candidate candidate : candidates) {
            if (candidate.nanos() < best.nanos()) best = candidate;
        }
        return best.name();
    }

    private Candidate priced(String name, @Nullable String refusal, Call call, Order needed, Corrections corrections) {
        if (refusal != null) return new Candidate(name, Double.POSITIVE_INFINITY, refusal, false);
        Load load = Load.of(call, worldRanks.length);
        double nanos;
        if (offload(name) != null) {
            nanos = modelNanos(name, call, load.bytes());
        } else {
            Algorithm algorithm = algorithm(name, call.collective());
            Team team = team(algorithm, needed);
            nanos = algorithm.costAlone(team, load.bytes() * algorithm.skewPenalty(team, load.skew()));
            if (algorithm instanceof SharedMemory && SharedMemory.exchangesCounts(call))
                nanos += team.pricing().groupStep(Collective.BARRIER, 0);
        }
        return new Candidate(name, nanos * corrections.factor(name, load.bytes()), null, corrections.covers(name));
    }

    private String requireFit(String name, Call call) {
        Offload offload = offload(name);
        String refusal = offload != null
                ? refusal(offload, call, neededOrder(call))
                : refusal(algorithm(name, call.collective()), call, neededOrder(call));
        if (refusal == null) return name;
        throw new IllegalArgumentException("the forced algorithm " + Algorithms.key(call.collective()) + "=" + name
                + " cannot serve this call on " + worldRanks.length + " ranks: " + refusal
                + "; force another in RANKWIRE_ALGORITHM, or none");
    }

    private @Nullable String refusal(Offload offload, Call call, Order needed) {
        if (!offload.offers(call.collective())) return "it does not offer this collective";
        return offload.order().meets(needed) ? offload.refusal(call) : disorder(needed);
    }

    private @Nullable String refusal(Algorithm algorithm, Call call, Order needed) {
        Team team = team(algorithm, needed);
        return algorithm.order(team).meets(needed) ? algorithm.refusal(team, call) : disorder(needed);
    }

    private static String disorder(Order needed) {
        return needed == Order.RANK
                ? "it does not keep rank order, which an operation that is not commutative needs"
                : "it does not keep the order that RANKWIRE_REPRODUCIBLE needs";
    }

    private Order neededOrder(Call call) {
        if (!reduces(call)) return Order.ANY;
        if (cluster.reproducible()) return Order.CANONICAL;
        return call.commutative() ? Order.ANY : Order.RANK;
    }

    private static boolean reduces(Call call) {
        return switch (call.collective()) {
            case REDUCE, ALL_REDUCE, REDUCE_SCATTER, SCAN, EXCLUSIVE_SCAN -> true;
            default -> false;
        };
    }

    private Team team(Algorithm algorithm, Order needed) {
        boolean singleStep = algorithm instanceof SharedMemory shared && shared.isSingleStep(worldRanks.length);
        return team(needed != Order.ANY || algorithm.needsRankOrder() || singleStep);
    }

    private Team team(boolean inRankOrder) {
        if (inRankOrder) {
            if (byRank == null) byRank = Team.byRank(placement(), sharedMemory);
            return byRank;
        }
        if (byNearness == null) byNearness = Team.byNearness(placement(), sharedMemory);
        return byNearness;
    }

    private List<Algorithm> algorithms(Collective collective) {
        List<Algorithm> known = algorithms.get(collective);
        if (known == null) {
            known = Algorithms.of(collective);
            algorithms.put(collective, known);
        }
        return known;
    }

    private Algorithm algorithm(String name, Collective collective) {
        if (name.equals(SharedMemory.NAME) && SharedMemory.covers(collective)) return new SharedMemory(collective);
        for (Algorithm algorithm : algorithms(collective)) {
            if (algorithm.name().equals(name)) return algorithm;
        }
        return algorithm(Algorithms.name(collective, name), collective);
    }

    private @Nullable Offload offload(String name) {
        for (Offload offload : offloads) {
            if (offload.name().equals(name)) return offload;
        }
        return name.equals(InNetwork.NAME) ? InNetwork.ABSENT : null;
    }
}
