package io.rankwire.internal.collective.plan.algorithm;

/** An algorithm that others can run on any team, as one part of their work. */
public abstract class Phase extends Algorithm {
    protected Phase(String name) {
        super(name);
    }

    /**
     * A bound on the rounds that it takes, for any count. It never falls as the team grows. Local steps may still follow at
     * the start of the next round, so a phase is written before those that use its result.
     */
    public abstract int rounds(Team team);

    /** About how many exchanges a member takes part in. */
    public int steps(Team team) {
        return rounds(team);
    }

    /** What it takes for each of many segments of {@code bytes}, which start in consecutive rounds. */
    public Stage stage(Team team, double bytes) {
        return new Stage(rounds(team), cost(team, bytes));
    }
}
