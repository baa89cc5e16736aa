package io.rankwire.internal.collective.plan.algorithm.reducescatter;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** Each block goes once round the ring, taking in every member's share, and ends at its owner. */
public final class RingReduceScatter extends ReduceScatter {
    public RingReduceScatter() {
        super("ring");
    }

    @Override
    public int rounds(Team team) {
        return Math.max(1, team.size() - 1);
    }

    @Override
    public double cost(Team team, double bytes) {
        return (team.size() - 1) * team.pricing().shift(1, 1, bytes / team.size(), true);
    }

    @Override
    public void write(Part part, Place in, Split split, Place result, @Nullable Place work) {
        long largest = split.largest();
        Place twoBlocks = part.scratch(work == null ? 2 * largest : 0);
        Place held = in.plus(split.offset(part.ahead(-1)));
        for (int round = 0; round < part.size() - 1; round++) {
            int arriving = part.ahead(-round - 2);
            Place target = work == null ? twoBlocks.plus(round % 2 * largest) : work.plus(split.offset(arriving));
            if (arriving == part.me()) target = result;
            part.send(round, part.ahead(1), held, split.count(part.ahead(-round - 1)));
            part.combine(round, part.ahead(-1), target, in.plus(split.offset(arriving)), split.count(arriving));
            held = target;
        }
        part.copy(0, result, held, split.count(part.me()));
    }
}
