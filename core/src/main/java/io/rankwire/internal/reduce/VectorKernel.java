package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** Reduces 16-bit floats with a plain kernel at first, and with {@link VectorLoops} in a long job. It belongs to one thread. */
final class VectorKernel extends Kernel {
    /** Readying the loops takes a core for about a second. By this count they would have saved as much. */
    static final long PAYS_FROM_VALUES = 1L << 33;

    private static final short FLOAT16_INFINITY = 0x7c00;
    private static final short BFLOAT16_INFINITY = 0x7f80;

    private final Operator operator;
    private final short infinity;
    private final Kernel plain;
    private final VectorApi vectors;
    private long valuesToGo;

    VectorKernel(Operator operator, ElementType type, Kernel plain, VectorApi vectors, long paysFromValues) {
        this.operator = operator;
        this.infinity = type == ElementType.FLOAT16 ? FLOAT16_INFINITY : BFLOAT16_INFINITY;
        this.plain = plain;
        this.vectors = vectors;
        this.valuesToGo = paysFromValues;
    }

    /** C2 does well enough by itself on sums and products of {@code FLOAT16}. */
    static boolean suits(Operator operator, ElementType type) {
        if (type == ElementType.BFLOAT16) return operator.width() == 1;
        return type == ElementType.FLOAT16 && (operator == Operator.MIN || operator == Operator.MAX);
    }

    @Override
    void aligned(Object out, Object left, Object right, int from, int to) {
        int rest = from;
        if (vectors.isReady()) rest = wholeVectors((short[]) out, (short[]) left, (short[]) right, from, to);
        else count(to - from);
        plain.aligned(out, left, right, rest, to);
    }

    @Override
    boolean isQuickAnywhere() {
        return plain.isQuickAnywhere() && !vectors.isReady();
    }

    @Override
    void anywhere(
            @Nullable Object out,
            long outAt,
            @Nullable Object left,
            long leftAt,
            @Nullable Object right,
            long rightAt,
            int count) {
        count(count);
        plain.anywhere(out, outAt, left, leftAt, right, rightAt, count);
    }

    private int wholeVectors(short[] out, short[] left, short[] right, int from, int to) {
        return operator == Operator.SUM || operator == Operator.PRODUCT
                ? VectorLoops.arithmetic(out, left, right, from, to, operator == Operator.PRODUCT)
                : VectorLoops.extremes(out, left, right, from, to, operator == Operator.MIN, infinity);
    }

    private void count(int values) {
        valuesToGo -= values;
        if (valuesToGo > 0) return;
        valuesToGo = Long.MAX_VALUE;
        vectors.prepare();
    }
}
