package io.rankwire.internal.api.span;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.internal.memory.ElementType;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** A user's operation. */
public record UserOp(ElementType type, int width, Op.Combiner combiner, boolean commutes) implements Op {
    private static final int MAX_WIDTH = 1 << 20;

    public static Op of(DataType type, int width, Op.Combiner combiner) {
        if (width < 1 || width > MAX_WIDTH) {
            throw new IllegalArgumentException("a value has 1 to " + MAX_WIDTH + " elements, not " + width);
        }
        return new UserOp(BuiltinType.elementOf(type), width, Arguments.required(combiner, "combiner"), false);
    }

    public static Op ofInts(IntBinaryOperator operator) {
        Arguments.required(operator, "operator");
        return of(DataType.INT, 1, (left, right) -> {
            for (long at = 0; at < right.byteSize(); at += Integer.BYTES) {
                right.set(JAVA_INT, at, operator.applyAsInt(left.get(JAVA_INT, at), right.get(JAVA_INT, at)));
            }
        });
    }

    public static Op ofLongs(LongBinaryOperator operator) {
        Arguments.required(operator, "operator");
        return of(DataType.LONG, 1, (left, right) -> {
            for (long at = 0; at < right.byteSize(); at += Long.BYTES) {
                right.set(JAVA_LONG, at, operator.applyAsLong(left.get(JAVA_LONG, at), right.get(JAVA_LONG, at)));
            }
        });
    }

    public static Op ofDoubles(DoubleBinaryOperator operator) {
        Arguments.required(operator, "operator");
        return of(DataType.DOUBLE, 1, (left, right) -> {
            for (long at = 0; at < right.byteSize(); at += Double.BYTES) {
                right.set(
                        JAVA_DOUBLE, at, operator.applyAsDouble(left.get(JAVA_DOUBLE, at), right.get(JAVA_DOUBLE, at)));
            }
        });
    }

    @Override
    public Op commutative() {
        return commutes ? this : new UserOp(type, width, combiner, true);
    }

    @Override
    public String toString() {
        return "an operation on " + (width == 1 ? "" : width + " × ") + type;
    }
}
