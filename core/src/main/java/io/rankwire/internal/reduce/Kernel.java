package io.rankwire.internal.reduce;

import org.jspecify.annotations.Nullable;

/**
 * The loops of one operator on one type; most subclasses are generated. Their names end in {@code Kernel},
 * by which compiler directives find them.
 *
 * <p>C2 vectorises a loop only if it can prove that no store feeds a later load, and it makes no checks at run time. The
 * proof exists for arrays read and written at the same index. A loop over a segment stays scalar for floats in JDK 25,
 * and is a hundred times slower than an array loop until it is compiled.
 */
abstract class Kernel {
    /** {@code out[i] = left[i] ∘ right[i]} */
    abstract void aligned(Object out, Object left, Object right, int from, int to);

    /** Whether {@link #anywhere} is as quick as {@link #aligned}. Otherwise it suits only a few elements. */
    boolean isQuickAnywhere() {
        return false;
    }

    /** Each operand is an array with an index, or null with an address. */
    abstract void anywhere(
            @Nullable Object out,
            long outAt,
            @Nullable Object left,
            long leftAt,
            @Nullable Object right,
            long rightAt,
            int count);
}
