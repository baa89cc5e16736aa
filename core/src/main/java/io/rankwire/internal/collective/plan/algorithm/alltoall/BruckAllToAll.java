package io.rankwire.internal.collective.plan.algorithm.alltoall;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/**
 * Slot i holds the block that has i members to go. In round k, every slot with bit k set moves 2^k members on, in one
 * message: ⌈log2 p⌉ rounds, each with about half of the vector.
 */
public final class BruckAllToAll extends Algorithm {
    public BruckAllToAll() {
        super("bruck");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return call.uneven()
                ? "with per-rank counts, no rank knows the sizes of the blocks that it would pass on"
                : null;
    }

    @Override
    public double cost(Team team, double bytes) {
        int size = team.size();
        double total = team.pricing().copy(2 * bytes + size * Pricing.LOCAL_STEP_BYTES);
        for (int bit = 1; bit < size; bit *= 2) {
            int slots = size / (2 * bit) * bit + Math.max(0, size % (2 * bit) - bit);
            double moved = bytes * slots / size;
            total += team.pricing().shift(bit, 1, moved, false)
                    + team.pricing().copy(2 * (moved + Math.ceilDiv(slots, bit) * Pricing.LOCAL_STEP_BYTES));
        }
        return total;
    }

    @Override
    public void write(Part part, Call call) {
        int size = part.size();
        int me = part.me();
        long block = call.count();
        Place slots = part.scratch(size * block);
        Place leaving = part.scratch(size / 2 * block);
        Place arriving = part.scratch(size / 2 * block);
        part.copy(0, slots, Part.INPUT.plus(me * block), (size - me) * block);
        part.copy(0, slots.plus((size - me) * block), Part.INPUT, me * block);
        int round = 0;
        for (int bit = 1; bit < size; bit *= 2, round++) {
            long moved = 0;
            for (int slot = bit; slot < size; slot += 2 * bit) {
                long run = Math.min(bit, size - slot) * block;
                part.copy(round, leaving.plus(moved), slots.plus(slot * block), run);
                part.copy(round + 1, slots.plus(slot * block), arriving.plus(moved), run);
                moved += run;
            }
            part.send(round, part.ahead(bit), leaving, moved);
            part.receive(round, part.ahead(-bit), arriving, moved);
        }
        for (int slot = 0; slot < size; slot++) {
            part.copy(round, Part.OUTPUT.plus(part.ahead(-slot) * block), slots.plus(slot * block), block);
        }
    }
}
