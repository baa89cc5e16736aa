package io.rankwire.internal.api.comm;

import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.BuiltinOp;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.reduce.Operator;

/** An exclusive scan of one number. Rank 0 has none before it, and gets the operation's identity. */
final class ScalarScan {
    private ScalarScan() {}

    /** {@code type} is INT or LONG. */
    static long ofIntegers(RankCommunicator comm, DataType type, long value, Op op) {
        long largest = type.equals(DataType.INT) ? Integer.MAX_VALUE : Long.MAX_VALUE;
        long identity = switch (operatorOf(comm, op)) {
            case PRODUCT, AND -> 1;
            case MIN -> largest;
            case MAX -> ~largest;
            case BIT_AND -> -1;
            default -> 0;
        };
        long result = comm.calls.scalar(Collective.EXCLUSIVE_SCAN, type, value, 0, op);
        return comm.rank() == 0 ? identity : result;
    }

    static double ofDoubles(RankCommunicator comm, double value, Op op) {
        double identity = switch (operatorOf(comm, op)) {
            case PRODUCT -> 1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
            default -> 0;
        };
        long bits = Double.doubleToRawLongBits(value);
        long result = comm.calls.scalar(Collective.EXCLUSIVE_SCAN, DataType.DOUBLE, bits, 0, op);
        return comm.rank() == 0 ? identity : Double.longBitsToDouble(result);
    }

    private static Operator operatorOf(RankCommunicator comm, Op op) {
        if (Arguments.required(op, "operation") instanceof BuiltinOp(Operator operator) && operator != Operator.AVERAGE)
            return operator;
        throw comm.member.arguments.wrong(
                "exclusiveScan",
                op + " has no known identity to give rank 0; pass spans, which rank 0 keeps as they are");
    }
}
