package io.rankwire.internal.collective.plan.algorithm;

/**
 * What a unit holds: which ranks' values of one element were combined, and how. The three masks hold up to 192 ranks.
 *
 * @param shape a hash of the expression, which tells whether two ranks would get the same bits
 */
record Symbol(long element, long low, long middle, long high, int first, int ranks, Order order, long shape) {
    static Symbol of(int rank, long element) {
        long bit = 1L << rank;
        int word = rank / 64;
        return new Symbol(
                element, word == 0 ? bit : 0, word == 1 ? bit : 0, word == 2 ? bit : 0, rank, 1, Order.CANONICAL, rank);
    }

    Symbol then(Symbol right) {
        if (element != right.element) throw new AssertionError("combines different elements");
        if (((low & right.low) | (middle & right.middle) | (high & right.high)) != 0) {
            throw new AssertionError("counts a contribution twice");
        }
        Order kept = order.meets(right.order) ? right.order : order;
        boolean subtree = Integer.bitCount(ranks) == 1 && right.ranks <= ranks && first % (2 * ranks) == 0;
        if (first + ranks != right.first) kept = Order.ANY;
        else if (!subtree && kept == Order.CANONICAL) kept = Order.RANK;
        return new Symbol(
                element,
                low | right.low,
                middle | right.middle,
                high | right.high,
                Math.min(first, right.first),
                ranks + right.ranks,
                kept,
                Long.rotateLeft(shape * 0x9e3779b97f4a7c15L, 23) * 31 + right.shape * 0xc2b2ae3d27d4eb4fL + 1);
    }

    /** Whether it is made of exactly the ranks below {@code end}. */
    boolean covers(int end) {
        return low == mask(end) && middle == mask(end - 64) && high == mask(end - 128);
    }

    private static long mask(int bits) {
        return bits <= 0 ? 0 : bits >= 64 ? -1 : (1L << bits) - 1;
    }
}
