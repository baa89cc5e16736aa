package io.rankwire.internal.collective.plan.algorithm;

/** How a reduction arranges its operands, from the weakest promise to the strongest. */
public enum Order {
    /** Any way that is the same on every run; only for commutative operations. */
    ANY,
    /** Lower ranks on the left. */
    RANK,
    /** {@code tree(lo, hi) = tree(lo, lo + k) ∘ tree(lo + k, hi)}, with k the largest power of two below hi - lo. */
    CANONICAL;

    public boolean meets(Order needed) {
        return compareTo(needed) >= 0;
    }
}
