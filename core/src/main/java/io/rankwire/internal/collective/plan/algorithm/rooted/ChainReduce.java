package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Segments follow each other round the ring to the root, taking in each member's share. */
final class ChainReduce extends Chain {
    ChainReduce(boolean whole) {
        super(whole, true);
    }

    @Override
    public Order order(Team team) {
        return Order.ANY;
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        int segments = segments(part.team(), part.bytes(count));
        Split split = Split.even(count, segments);
        int position = part.ahead(-root - 1);
        if (part.size() == 1) part.copy(0, out, in, count);
        // A member on the way needs room for only two segments, unless it works in place.
        boolean keepsAll = part.me() == root || Part.same(in, out);
        for (int segment = 0; segment < segments; segment++) {
            Place held = in.plus(split.offset(segment));
            if (position > 0) {
                Place target = out.plus(split.offset(keepsAll ? segment : segment % 2));
                part.combine(position + segment - 1, part.ahead(-1), target, held, split.count(segment));
                held = target;
            }
            if (part.me() != root) part.send(position + segment, part.ahead(1), held, split.count(segment));
        }
    }
}
