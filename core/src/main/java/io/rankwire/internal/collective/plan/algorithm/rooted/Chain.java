package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Pipeline;
import io.rankwire.internal.collective.plan.algorithm.Stage;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;

/** The rounds and costs of data that passes each member in turn. */
abstract class Chain extends VectorAlgorithm {
    private final boolean whole;
    private final boolean reduces;

    /** One that does not serve a {@code whole} call is given a segment, and passes that on uncut. */
    Chain(boolean whole, boolean reduces) {
        super("chain");
        this.whole = whole;
        this.reduces = reduces;
    }

    @Override
    public final int rounds(Team team) {
        return team.size() - 1 + (whole ? Pipeline.MAX_SEGMENTS : 0);
    }

    @Override
    public final int steps(Team team) {
        return whole ? Pipeline.MAX_SEGMENTS : 1;
    }

    @Override
    public final double cost(Team team, double bytes) {
        return Pipeline.chainStage(team, bytes / segments(team, bytes), reduces).nanos(segments(team, bytes));
    }

    @Override
    public final Stage stage(Team team, double bytes) {
        return whole ? super.stage(team, bytes) : Pipeline.chainStage(team, bytes, reduces);
    }

    final int segments(Team team, double bytes) {
        return whole ? Pipeline.chainSegments(team, bytes, reduces) : 1;
    }
}
