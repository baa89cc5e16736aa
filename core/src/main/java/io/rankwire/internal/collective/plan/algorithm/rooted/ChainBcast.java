package io.rankwire.internal.collective.plan.algorithm.rooted;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Segments follow each other from the root round the ring, so every link carries the vector once. */
final class ChainBcast extends Chain {
    ChainBcast(boolean whole) {
        super(whole, false);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        int segments = segments(part.team(), part.bytes(count));
        Split split = Split.even(count, segments);
        int position = part.ahead(-root);
        for (int segment = 0; segment < segments; segment++) {
            Place data = out.plus(split.offset(segment));
            if (position > 0) part.receive(position + segment - 1, part.ahead(-1), data, split.count(segment));
            if (position < part.size() - 1) part.send(position + segment, part.ahead(1), data, split.count(segment));
        }
    }
}
