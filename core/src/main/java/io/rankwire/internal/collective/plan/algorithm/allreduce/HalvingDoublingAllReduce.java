package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * Halves the vector at distances 1, 2, 4 and so on, and doubles it on the way back, so the largest messages stay nearest.
 *
 * <p>The team falls into <em>squads</em>, one for each bit of its size, largest first. Each halves on its own and then
 * hands its slices to the next larger one, which is exactly the canonical order.
 */
public final class HalvingDoublingAllReduce extends VectorAlgorithm {
    public HalvingDoublingAllReduce() {
        super("halving-doubling");
    }

    /** A run of the vector. */
    private record Slice(long offset, long count) {
        /** What a member of a squad holds once it has halved at all distances below {@code reach}. */
        static Slice of(long total, int member, int reach) {
            long offset = 0;
            long count = total;
            for (int distance = 1; distance < reach; distance *= 2) {
                boolean upper = (member & distance) != 0;
                if (upper) offset += count - count / 2;
                count = upper ? count / 2 : count - count / 2;
            }
            return new Slice(offset, count);
        }
    }

    @Override
    public int rounds(Team team) {
        return 4 * (ceilLog2(team.size()) + 1);
    }

    @Override
    public double cost(Team team, double bytes) {
        // A squad hands over when both it and the larger one are ready; on the way back, it starts when it is served.
        Pricing pricing = team.pricing();
        double there = 0;
        double back = 0;
        int smaller = 0;
        for (int rest = team.size(); rest != 0; rest &= rest - 1) {
            int squad = Integer.lowestOneBit(rest);
            double halving = 0;
            double doubling = 0;
            for (int distance = 1; distance < squad; distance *= 2) {
                halving += pricing.swap(distance, bytes / distance / 2, true);
                doubling += pricing.swap(distance, bytes / distance / 2, false);
            }
            double handover = smaller == 0 ? 0 : pricing.spread(smaller, squad / smaller, bytes / squad);
            there = Math.max(there, halving) + handover;
            back = Math.max(back, doubling) + handover;
            smaller = squad;
        }
        return there + back;
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        int size = part.size();
        int squad = Integer.highestOneBit(size ^ part.me());
        int first = part.me() & -squad;
        int member = part.me() - first;
        int phase = ceilLog2(size) + 1;
        int last = 4 * phase - 1;
        Place held = in;
        for (int round = 0; 1 << round < squad; round++) {
            int peer = member ^ (1 << round);
            Slice kept = Slice.of(count, member, 2 << round);
            Slice given = Slice.of(count, peer, 2 << round);
            part.send(round, first + peer, held.plus(given.offset()), given.count());
            part.combine(round, first + peer, out.plus(kept.offset()), held.plus(kept.offset()), kept.count());
            part.send(last - round, first + peer, out.plus(kept.offset()), kept.count());
            part.receive(last - round, first + peer, out.plus(given.offset()), given.count());
            held = out;
        }
        if (size == 1) part.copy(0, out, in, count);

        int smaller = Integer.highestOneBit(size & (squad - 1));
        if (smaller > 0) {
            int round = phase + ceilLog2(squad);
            int peer = first + squad + member % smaller;
            Slice slice = Slice.of(count, member, squad);
            Place mine = out.plus(slice.offset());
            part.combine(round, peer, mine, mine, slice.count());
            part.send(last - round, peer, mine, slice.count());
        }
        int larger = Integer.lowestOneBit(first);
        for (int peer = member; peer < larger; peer += squad) {
            int round = phase + ceilLog2(larger);
            Slice slice = Slice.of(count, peer, larger);
            part.send(round, first - larger + peer, held.plus(slice.offset()), slice.count());
            part.receive(last - round, first - larger + peer, out.plus(slice.offset()), slice.count());
        }
    }
}
