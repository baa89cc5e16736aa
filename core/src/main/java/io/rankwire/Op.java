package io.rankwire;

import io.rankwire.internal.api.span.BuiltinOp;
import io.rankwire.internal.api.span.UserOp;
import io.rankwire.internal.reduce.Operator;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * How a reduction combines two ranks' elements.
 *
 * <p>An operation of your own must be associative, and is applied in rank order unless it is {@link #commutative()}. It
 * may run on any thread and must not call Rankwire. If it throws, the communicator fails on all ranks.
 */
public sealed interface Op permits BuiltinOp, UserOp {
    /** Addition. Integers wrap around. */
    Op SUM = new BuiltinOp(Operator.SUM);

    /** Multiplication. Integers wrap around. */
    Op PRODUCT = new BuiltinOp(Operator.PRODUCT);

    /** As {@link Math#min}, so NaN wins. */
    Op MIN = new BuiltinOp(Operator.MIN);

    /** As {@link Math#max}, so NaN wins. */
    Op MAX = new BuiltinOp(Operator.MAX);

    /**
     * The mean over the ranks in the result, which never overflows. For integers it is exact, and then rounded toward zero.
     * Floating-point values are added with at least the precision of a {@code float}, and doubles with their own.
     */
    Op AVERAGE = new BuiltinOp(Operator.AVERAGE);

    /** {@code &} on integers. */
    Op BIT_AND = new BuiltinOp(Operator.BIT_AND);

    /** {@code |} on integers. */
    Op BIT_OR = new BuiltinOp(Operator.BIT_OR);

    /** {@code ^} on integers. */
    Op BIT_XOR = new BuiltinOp(Operator.BIT_XOR);

    /** Whether all are true. On integers, anything but 0 is true, and two are combined to 0 or 1. */
    Op AND = new BuiltinOp(Operator.AND);

    /** Whether any is true. Integers as for {@link #AND}. */
    Op OR = new BuiltinOp(Operator.OR);

    /** Whether an odd number are true. Integers as for {@link #AND}. */
    Op XOR = new BuiltinOp(Operator.XOR);

    /**
     * The least value and where it is. The span holds pairs, as in {@code new double[] {value, rank}}, and the lowest
     * location wins a tie.
     */
    Op MINLOC = new BuiltinOp(Operator.MINLOC);

    /** The greatest value and where it is, on pairs as for {@link #MINLOC}. */
    Op MAXLOC = new BuiltinOp(Operator.MAXLOC);

    /** Combines many values at once, for {@link Op#of}. */
    @FunctionalInterface
    interface Combiner {
        /**
         * Replaces each value of {@code right} with {@code left ∘ right}. Both segments hold the same whole number of
         * values, are aligned, and are valid only during the call.
         *
         * @param left from the lower ranks
         * @param right from the higher ranks, and the result
         */
        void combine(MemorySegment left, MemorySegment right);
    }

    /**
     * Makes an operation on values of several elements each, such as complex numbers or small matrices.
     *
     * @param type of the elements
     * @param width the number of elements in a value, from 1 to 2<sup>20</sup>
     * @param combiner combines values
     * @return the operation
     */
    static Op of(DataType type, int width, Combiner combiner) {
        return UserOp.of(type, width, combiner);
    }

    /**
     * Makes an operation on {@link DataType#INT}.
     *
     * @param operator gets the lower ranks' element first
     * @return the operation
     */
    static Op ofInts(IntBinaryOperator operator) {
        return UserOp.ofInts(operator);
    }

    /**
     * Makes an operation on {@link DataType#LONG}.
     *
     * @param operator gets the lower ranks' element first
     * @return the operation
     */
    static Op ofLongs(LongBinaryOperator operator) {
        return UserOp.ofLongs(operator);
    }

    /**
     * Makes an operation on {@link DataType#DOUBLE}.
     *
     * @param operator gets the lower ranks' element first
     * @return the operation
     */
    static Op ofDoubles(DoubleBinaryOperator operator) {
        return UserOp.ofDoubles(operator);
    }

    /** {@return this operation, with the promise that its operands may be swapped, which allows faster algorithms} */
    Op commutative();
}
