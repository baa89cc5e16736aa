package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.algorithm.allreduce.AllReduces;
import io.rankwire.internal.collective.plan.algorithm.group.GroupAllGather;
import io.rankwire.internal.collective.plan.algorithm.group.GroupReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.group.GroupVector;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.rooted.Rooted;
import io.rankwire.internal.collective.plan.schedule.Collective;
import java.util.List;

/** What a phase may be on a team: a group step if the team is one group, so that no message stays on a host, or else any flat algorithm. */
final class Choices {
    private Choices() {}

    static List<AllGather> allGathers(Team team) {
        return team.isOneGroup() ? List.of(new GroupAllGather()) : AllGather.flat();
    }

    /** Only those for a {@code whole} call cut segments of their own. */
    static List<ReduceScatter> reduceScatters(Team team, boolean whole) {
        return team.isOneGroup() ? List.of(new GroupReduceScatter()) : ReduceScatter.flat(whole);
    }

    static List<VectorAlgorithm> vectors(Collective collective, Team team, boolean whole) {
        if (team.isOneGroup()) return List.of(new GroupVector(collective));
        return switch (collective) {
            case BCAST -> Rooted.bcasts(whole);
            case REDUCE -> Rooted.reduces(whole);
            default -> AllReduces.flat(whole);
        };
    }

    /** For leaders of parts of hosts, {@code again} divides them once more, until one is left on each host. */
    static VectorAlgorithm amongLeaders(
            VectorAlgorithm again, Collective collective, Tiers tiers, Team leaders, double bytes) {
        if (tiers.cutsHosts() && !leaders.isOneGroup() && leaders.tiers() != null) return again;
        return Algorithm.cheapest(vectors(collective, leaders, true), leaders, bytes);
    }

    /** A bound on the rounds of what {@link #amongLeaders} gives. */
    static int roundsAmongLeaders(VectorAlgorithm again, Collective collective, Tiers tiers) {
        Team leaders = tiers.leaders();
        int most = mostRounds(collective, leaders);
        return tiers.cutsHosts() && leaders.tiers() != null ? Math.max(most, again.rounds(leaders)) : most;
    }

    /** A bound for a team of this size, whether or not it is one group. */
    static int mostRounds(Collective collective, Team team) {
        int most = new GroupVector(collective).rounds(team);
        for (VectorAlgorithm choice : vectors(collective, team.unordered(), true))
            most = Math.max(most, choice.rounds(team));
        return most;
    }
}
