package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.Region;

/** One operation on one type. It belongs to the thread that may use the {@link Reducers} that made it. */
public interface Reducer {
    /**
     * {@code out = left ∘ right} over whole units. Offsets are in bytes. {@code out} may be the very same memory as an
     * operand, and otherwise overlaps neither.
     */
    void combine(Region out, long outOffset, Region left, long leftOffset, Region right, long rightOffset, long bytes);
}
