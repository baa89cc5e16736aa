package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Region;

/** One operation on one type. It belongs to the thread that may use the {@link Reducers} that made it. */
public interface Reducer {
    /**
     * {@code out = left ∘ right} over whole units. Offsets are in bytes. {@code out} may be the very same memory as an
     * operand, and otherwise overlaps neither.
     */
    void combine(Region out, long outOffset, Region left, long leftOffset, Region right, long rightOffset, long bytes);

    /** Combines operands that lie side by side in one of the {@link Reducers#partial}s, in the canonical order, into the first. */
    default void combineAll(ArrayRegion block, int operands, int bytes) {
        for (int gap = 1; gap < operands; gap *= 2) {
            for (int left = 0; left + gap < operands; left += 2 * gap) {
                long at = (long) left * bytes;
                combine(block, at, block, at, block, at + (long) gap * bytes, bytes);
            }
        }
    }
}
