package io.rankwire.internal.transport.endpoint;

import io.rankwire.internal.transport.Route;
import io.rankwire.spi.LaneCost;
import java.util.List;

/** A process that this one exchanges frames with, and the rails to it. Its id is its rank in the job. */
public final class Endpoint {
    public final int id;
    public final Rail[] rails;

    /** Of the first rail, which carries all but pieces of long messages. */
    public final LaneCost cost;

    Endpoint(int id, List<Route> routes) {
        this.id = id;
        rails = new Rail[routes.size()];
        for (int i = 0; i < rails.length; i++) rails[i] = new Rail(routes.get(i), id);
        cost = routes.getFirst().cost();
    }
}
