package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way to carry out a collective. Stateless. */
public abstract class Algorithm {
    private final String name;

    protected Algorithm(String name) {
        this.name = name;
    }

    /** Lower case with hyphens, as users force it. */
    public final String name() {
        return name;
    }

    /** The order that it keeps among the team's members. One that combines nothing breaks no order. */
    public Order order(Team team) {
        return Order.CANONICAL;
    }

    /** Whether it can be a phase on this team: always, or for a team in rank order if it is canonical. */
    public final boolean suits(Team team) {
        return !team.inRankOrder() || order(team) == Order.CANONICAL;
    }

    /** Whether it moves runs of neighbouring ranks' blocks, or for another reason wants its team in rank order. */
    public boolean needsRankOrder() {
        return false;
    }

    /** Why it cannot serve the call, from facts that all ranks share; null if it can. */
    public @Nullable String refusal(Team team, Call call) {
        return null;
    }

    /** The predicted time in nanoseconds, as one phase of several, which the members may start out of step. */
    public abstract double cost(Team team, double bytes);

    /** The same where the largest block is {@code skew} times the average. */
    public final double cost(Team team, double bytes, double skew) {
        return cost(team, bytes * skewPenalty(team, skew));
    }

    /** The predicted time as a whole call, which all members are taken to start together. */
    public double costAlone(Team team, double bytes) {
        return cost(team, bytes);
    }

    /** By how much it slows down when the largest block is {@code skew} times the average. */
    public double skewPenalty(Team team, double skew) {
        return skew;
    }

    /** Writes this member's steps for a whole call. */
    public abstract void write(Part part, Call call);

    public final Schedule schedule(Team team, int rank, Call call, boolean controlBlocks) {
        var script = new Script(call.unitBytes(), controlBlocks);
        write(new Part(script, team, team.indexOf(rank), 0), call);
        return script.finish();
    }

    /** The first of the quickest among those that suit the team. */
    public static <A extends Algorithm> A cheapest(List<? extends A> choices, Team team, double bytes) {
        return cheapest(choices, team, bytes, 1);
    }

    /** The same where the largest block is {@code skew} times the average. */
    public static <A extends Algorithm> A cheapest(List<? extends A> choices, Team team, double bytes, double skew) {
        A best = null;
        double least = Double.POSITIVE_INFINITY;
        for (A choice : choices) {
            if (!choice.suits(team)) continue;
            double cost = choice.cost(team, bytes, skew);
            if (cost < least) {
                best = choice;
                least = cost;
            }
        }
        if (best == null) throw new IllegalStateException("no algorithm suits the team");
        return best;
    }

    /** The number of doublings that reach {@code n}. */
    protected static int ceilLog2(int n) {
        return 32 - Integer.numberOfLeadingZeros(n - 1);
    }
}
