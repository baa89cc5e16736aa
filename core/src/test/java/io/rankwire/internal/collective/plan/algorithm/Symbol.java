package io.rankwire.internal.collective.plan.algorithm;

import java.util.BitSet;

/**
 * What a unit holds: which ranks' values of one element were combined, and how.
 *
 * @param shape a hash of the expression, which tells whether two ranks would get the same bits
 */
record Symbol(long element, BitSet contributors, int first, int ranks, Order order, long shape) {
    static Symbol of(int rank, long element) {
        var contributors = new BitSet(rank + 1);
        contributors.set(rank);
        return new Symbol(element, contributors, rank, 1, Order.CANONICAL, rank);
    }

    Symbol then(Symbol right) {
        if (element != right.element) throw new AssertionError("combines different elements");
        if (contributors.intersects(right.contributors)) throw new AssertionError("counts a contribution twice");
        Order kept = order.meets(right.order) ? right.order : order;
        boolean subtree = Integer.bitCount(ranks) == 1 && right.ranks <= ranks && first % (2 * ranks) == 0;
        if (first + ranks != right.first) kept = Order.ANY;
        else if (!subtree && kept == Order.CANONICAL) kept = Order.RANK;
        var both = (BitSet) right.contributors.clone();
        both.or(contributors);
        return new Symbol(
                element,
                both,
                Math.min(first, right.first),
                ranks + right.ranks,
                kept,
                Long.rotateLeft(shape * 0x9e3779b97f4a7c15L, 23) * 31 + right.shape * 0xc2b2ae3d27d4eb4fL + 1);
    }

    /** Whether it is made of exactly the ranks below {@code end}. */
    boolean covers(int end) {
        return contributors.length() == end && contributors.nextClearBit(0) == end;
    }
}
