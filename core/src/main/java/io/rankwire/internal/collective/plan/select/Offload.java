package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import org.jspecify.annotations.Nullable;

/** A candidate that the engine carries out without a schedule, in the network. */
public interface Offload {
    String name();

    /** Whether it is a candidate for this collective at all. */
    boolean offers(Collective collective);

    /** The order in which it combines. */
    Order order();

    /** Why it cannot serve the call, from facts that all ranks share; null if it can. */
    @Nullable
    String refusal(Call call);

    /** The predicted time in nanoseconds, for a vector of {@code bytes}. */
    double cost(Team team, Collective collective, double bytes);
}
