package io.rankwire.internal.collective.plan.algorithm.allgather;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Each member passes on the block that it received last: p - 1 rounds, between neighbours only. */
public final class RingAllGather extends AllGather {
    public RingAllGather() {
        super("ring");
    }

    @Override
    public int rounds(Team team) {
        return Math.max(1, team.size() - 1);
    }

    @Override
    public double cost(Team team, double bytes) {
        return (team.size() - 1) * team.pricing().shift(1, 1, bytes / team.size(), false);
    }

    @Override
    public void write(Part part, Place own, Place all, Split split) {
        for (int round = 0; round < part.size() - 1; round++) {
            int leaving = part.ahead(-round);
            int arriving = part.ahead(-round - 1);
            part.send(round, part.ahead(1), round == 0 ? own : all.plus(split.offset(leaving)), split.count(leaving));
            part.receive(round, part.ahead(-1), all.plus(split.offset(arriving)), split.count(arriving));
        }
        part.copy(0, all.plus(split.offset(part.me())), own, split.count(part.me()));
    }
}
