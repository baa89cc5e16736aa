package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** A bcast, reduce or allReduce, which other algorithms can run on any team and any part of a vector. */
public abstract class VectorAlgorithm extends Phase {
    protected VectorAlgorithm(String name) {
        super(name);
    }

    /**
     * Writes this member's steps.
     *
     * @param in never written, unless it is {@code out}, as it always is in a bcast
     * @param out in a reduce, members other than the root may use it for partial results
     * @param root an index in the team
     */
    public abstract void write(Part part, Place in, Place out, long count, int root);

    @Override
    public final void write(Part part, Call call) {
        int root = part.team().indexOf(call.root());
        boolean bystander = call.collective() == Collective.REDUCE && part.me() != root;
        boolean oneBuffer = call.collective() == Collective.BCAST || (call.inPlace() && !bystander);
        Place out = bystander ? part.scratch(call.count()) : Part.OUTPUT;
        write(part, oneBuffer ? out : Part.INPUT, out, call.count(), root);
    }
}
