package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;

/**
 * The size of a call, as far as all its ranks know it.
 *
 * @param bytes of the whole vector, or of all blocks together
 * @param skew the largest block over the average one
 */
public record Load(double bytes, double skew) {
    /** What a block is taken to hold when the ranks do not all know the counts. */
    private static final double UNKNOWN_BLOCK_BYTES = 1024;

    static Load of(Call call, int ranks) {
        double bytes = (double) call.count() * call.unitBytes();
        if (!hasBlocks(call.collective())) return new Load(bytes, 1);
        if (!call.uneven()) return new Load(bytes * ranks, 1);
        Partition blocks = switch (call.collective()) {
            case ALL_GATHER -> call.outputBlocks();
            case REDUCE_SCATTER -> call.inputBlocks();
            default -> null;
        };
        if (blocks == null) return new Load(UNKNOWN_BLOCK_BYTES * ranks, 1);
        double total = 0;
        double largest = 0;
        for (int rank = 0; rank < ranks; rank++) {
            total += (double) blocks.count(rank);
            largest = Math.max(largest, (double) blocks.count(rank));
        }
        return new Load(total * call.unitBytes(), total == 0 ? 1 : Math.max(1, largest * ranks / total));
    }

    /** A call on bytes with even blocks and root 0, whose whole vector has about {@code bytes}. */
    public static Call call(Collective collective, long bytes, int ranks, boolean commutative) {
        long count = hasBlocks(collective) ? Math.ceilDiv(bytes, ranks) : bytes;
        if (collective == Collective.BARRIER) count = 0;
        return new Call(collective, count, 1, 0, commutative, collective == Collective.BCAST, false, null, null);
    }

    private static boolean hasBlocks(Collective collective) {
        return switch (collective) {
            case GATHER, SCATTER, ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL -> true;
            default -> false;
        };
    }
}
