package io.rankwire.internal.collective.plan.algorithm.allreduce;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pipeline;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * Two binary trees each pipeline half of the vector up and down. Nodes are numbered from 1 in order, so that the odd ones
 * are leaves, and the second tree is shifted by one: no member has children in both.
 */
public final class DoubleTreeAllReduce extends VectorAlgorithm {
    public DoubleTreeAllReduce() {
        super("double-tree");
    }

    @Override
    public Order order(Team team) {
        return Order.ANY;
    }

    @Override
    public int rounds(Team team) {
        return 2 * height(team) + Pipeline.MAX_SEGMENTS;
    }

    @Override
    public double cost(Team team, double bytes) {
        int segments = segments(team, bytes);
        double segment = bytes / 2 / segments;
        int fill = 2 * height(team);
        // The pipeline runs both ways at once only after the first segment has turned at the root.
        int full = Math.max(0, segments - height(team));
        // Two children send to their parent at once, and the one that waits holds up its other messages for a turn.
        return full * round(team, team.pricing().mostOnAHost() < team.size() ? 5 : 4, segment)
                + (segments + fill - 1 - full) * round(team, segments > 1 ? 2 : 1.5, segment);
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        int segments = segments(part.team(), part.bytes(count));
        Split halves = Split.even(count, 2);
        if (part.size() == 1) part.copy(0, out, in, count);
        for (int shift = 0; shift < 2 && part.size() > 1; shift++) {
            long offset = halves.offset(shift);
            tree(part, shift, in.plus(offset), out.plus(offset), Split.even(halves.count(shift), segments), segments);
        }
    }

    private static void tree(Part part, int shift, Place in, Place out, Split split, int segments) {
        int size = part.size();
        int node = part.ahead(shift) + 1;
        int parent = 0;
        int depth = 0;
        for (int at = Integer.highestOneBit(size); at != node; depth++) {
            parent = at;
            at = node < at ? left(at) : right(at, size);
        }
        int[] children = node % 2 == 1
                ? new int[0]
                : node == size ? new int[] {left(node)} : new int[] {left(node), right(node, size)};
        for (int i = 0; i < children.length; i++) children[i] = part.ahead(children[i] - node);
        int above = part.ahead(parent - node);
        int height = height(part.team());
        Place second = part.scratch(children.length == 2 ? split.count(0) : 0);
        for (int segment = 0; segment < segments; segment++) {
            long count = split.count(segment);
            Place own = in.plus(split.offset(segment));
            Place result = out.plus(split.offset(segment));
            int up = segment + height - depth;
            int down = segment + height + depth;
            if (children.length > 0) part.combine(up - 1, children[0], result, own, count);
            if (children.length > 1) {
                part.receive(up - 1, children[1], second, count);
                part.reduce(up, result, result, second, count);
            }
            if (depth > 0) {
                part.send(up, above, children.length > 0 ? result : own, count);
                part.receive(down - 1, above, result, count);
            }
            for (int child : children) part.send(down, child, result, count);
        }
    }

    private static int left(int node) {
        return node - Integer.lowestOneBit(node) / 2;
    }

    private static int right(int node, int size) {
        return node + Math.min(Integer.lowestOneBit(node) / 2, Integer.highestOneBit(size - node));
    }

    private static int height(Team team) {
        return ceilLog2(team.size() + 1) - 1;
    }

    private static int segments(Team team, double bytes) {
        double whole = round(team, 2, bytes / 2);
        return Pipeline.segments(height(team), round(team, 4, 0), whole + round(team, 4, 0), bytes / 2);
    }

    private static double round(Team team, double messages, double bytes) {
        Pricing pricing = team.pricing();
        // About twice as many edges leave a run of members as in a ring.
        int reach = Math.min(2, team.size() / 2);
        return (pricing.shift(reach, messages, bytes, true) + pricing.shift(reach, messages, bytes, false)) / 2;
    }
}
