package io.rankwire.internal.collective.plan.algorithm.allgather;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Each member sends its block to all the others, in one round. */
public final class DirectAllGather extends AllGather {
    public DirectAllGather() {
        super("direct");
    }

    @Override
    public int rounds(Team team) {
        return 1;
    }

    @Override
    public int steps(Team team) {
        return team.size();
    }

    @Override
    public double cost(Team team, double bytes) {
        return costAlone(team, bytes * team.pricing().incast(bytes / team.size()));
    }

    @Override
    public double costAlone(Team team, double bytes) {
        return team.pricing().everyone(team.size() - 1, bytes / team.size(), false);
    }

    @Override
    public void write(Part part, Place own, Place all, Split split) {
        for (int distance = 1; distance < part.size(); distance++) {
            int from = part.ahead(-distance);
            part.send(0, part.ahead(distance), own, split.count(part.me()));
            part.receive(0, from, all.plus(split.offset(from)), split.count(from));
        }
        part.copy(0, all.plus(split.offset(part.me())), own, split.count(part.me()));
    }
}
