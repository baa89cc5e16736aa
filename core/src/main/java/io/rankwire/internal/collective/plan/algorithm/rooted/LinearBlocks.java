package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** A gather or scatter with one message between the root and each other member. Only the root needs the counts. */
public final class LinearBlocks extends Algorithm {
    public LinearBlocks() {
        super("linear");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public double cost(Team team, double bytes) {
        return team.pricing().fan(1, team.size() - 1, bytes / team.size(), false);
    }

    @Override
    public void write(Part part, Call call) {
        boolean gathers = call.collective() == Collective.GATHER;
        int root = call.root();
        if (part.me() != root) {
            if (gathers) part.send(0, root, Part.INPUT, call.count());
            else part.receive(0, root, Part.OUTPUT, call.count());
            return;
        }
        Split split = Split.of(part.team(), gathers ? call.outputBlocks() : call.inputBlocks(), call.count());
        Place all = gathers ? Part.OUTPUT : Part.INPUT;
        for (int distance = 1; distance < part.size(); distance++) {
            int peer = part.ahead(distance);
            if (gathers) part.receive(0, peer, all.plus(split.offset(peer)), split.count(peer));
            else part.send(0, peer, all.plus(split.offset(peer)), split.count(peer));
        }
        if (call.inPlace()) return;
        if (gathers) part.copy(0, all.plus(split.offset(root)), Part.INPUT, split.count(root));
        else part.copy(0, Part.OUTPUT, all.plus(split.offset(root)), split.count(root));
    }
}
