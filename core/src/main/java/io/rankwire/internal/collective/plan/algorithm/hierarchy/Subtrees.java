package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Operands for whole subtrees of the canonical order, on their way to a larger one. */
final class Subtrees {
    /** The result for the members up to {@code end}, exclusive. */
    private record Operand(int end, Place place, boolean writable) {}

    private final Map<Integer, Operand> byFirst = new HashMap<>();

    /** The bounds of the fewest subtrees that make up the members from {@code from} up to {@code to}, of {@code size}. */
    static int[] bounds(int from, int to, int size) {
        int[] bounds = new int[2 * Integer.SIZE];
        int count = 0;
        for (int first = from; first < to; ) {
            bounds[count++] = first;
            int length = Integer.lowestOneBit(first | 1 << 30);
            while (Math.min(first + length, size) > to) length /= 2;
            first += length;
        }
        bounds[count] = to;
        return Arrays.copyOf(bounds, count + 1);
    }

    /** At most one operand is not {@code writable}. */
    void add(int first, int end, Place place, boolean writable) {
        byFirst.put(first, new Operand(end, place, writable));
    }

    /** Combines the operands within a subtree, and returns where its result lies. */
    Place combine(Part part, int round, int first, int end, long count) {
        return fold(part, round, first, end, count).place();
    }

    private Operand fold(Part part, int round, int first, int end, long count) {
        Operand whole = Objects.requireNonNull(byFirst.get(first));
        if (whole.end() == end) return whole;
        int middle = first + Integer.highestOneBit(end - first - 1);
        Operand left = fold(part, round, first, middle, count);
        Operand right = fold(part, round, middle, end, count);
        Place target = left.writable() ? left.place() : right.place();
        part.reduce(round, target, left.place(), right.place(), count);
        return new Operand(end, target, true);
    }
}
