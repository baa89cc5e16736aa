package io.rankwire.internal.reduce;

import java.lang.foreign.MemorySegment;

/** A user's operation. */
@FunctionalInterface
public interface Combiner {
    /** {@code right = left ∘ right}, over aligned native blocks of the same whole number of units. */
    void combine(MemorySegment left, MemorySegment right);
}
