package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Place;

/**
 * The k-nomial tree over a team. At each level, {@code radix} neighbouring <em>spans</em> of {@code stride} members make a
 * <em>family</em>, which is a span of the next level. A span is headed by the root if it holds the root, and otherwise by
 * its first member. Nothing is rotated, so any root keeps both the members' order and their nearness.
 *
 * @param radix a power of two, which makes every span a subtree of the canonical order
 */
public record Tree(int size, int radix, int root) {
    private static final int MAX_RADIX = 32;

    /** The quickest tree for a vector that travels whole. */
    public static Tree quickest(Team team, double bytes, boolean reduces, int root) {
        var best = new Tree(team.size(), 2, root);
        double least = best.cost(team, bytes, 0, reduces);
        for (int radix = 4; radix <= MAX_RADIX && radix < 2 * team.size(); radix *= 2) {
            var tree = new Tree(team.size(), radix, root);
            double cost = tree.cost(team, bytes, 0, reduces);
            if (cost < least) {
                best = tree;
                least = cost;
            }
        }
        return best;
    }

    /** One pass over the tree, in which a message holds {@code bytes} and a block for each member of its span. */
    public double cost(Team team, double bytes, double blockBytes, boolean reduces) {
        double total = 0;
        for (int level = 0; level < levels(); level++) {
            int stride = stride(level);
            int children = Math.min(radix, Math.ceilDiv(size, stride)) - 1;
            double members = Math.min(stride, (double) (size - stride) / children);
            total += team.pricing().fan(stride, children, bytes + members * blockBytes, reduces);
        }
        return total;
    }

    public int levels() {
        return Math.ceilDiv(Algorithm.ceilLog2(size), Integer.numberOfTrailingZeros(radix));
    }

    public int stride(int level) {
        return 1 << (level * Integer.numberOfTrailingZeros(radix));
    }

    /** The first member of the span that holds {@code member}. */
    public int start(int level, int member) {
        return member & -stride(level);
    }

    /** The end, exclusive, of the span that holds {@code member}. */
    public int end(int level, int member) {
        return Math.min(size, start(level, member) + stride(level));
    }

    public int head(int level, int member) {
        return start(level, root) == start(level, member) ? root : start(level, member);
    }

    /** The level at which a member meets its parent; {@link #levels} for the root. */
    public int top(int member) {
        int level = 0;
        while (level < levels() && head(level + 1, member) == member) level++;
        return level;
    }

    public int parent(int member) {
        return head(top(member) + 1, member);
    }

    /** The heads of the spans in the family of {@code member}, in order. */
    public int[] family(int level, int member) {
        int first = start(level + 1, member);
        int[] heads = new int[Math.ceilDiv(end(level + 1, member) - first, stride(level))];
        for (int i = 0; i < heads.length; i++) heads[i] = head(level, first + i * stride(level));
        return heads;
    }

    /**
     * Hands each member its block, from the root down.
     *
     * @param span where this member keeps the packed blocks of its top span, which on the root is all of them
     */
    public void scatter(Part part, Place span, Split split) {
        move(part, span, split, true);
    }

    /** The reverse of {@link #scatter}. */
    public void gather(Part part, Place span, Split split) {
        move(part, span, split, false);
    }

    /** The first of the blocks that pass through a member. */
    public int firstBelow(int member) {
        return start(top(member), member);
    }

    /** The end, exclusive, of the blocks that pass through a member. */
    public int endBelow(int member) {
        return end(top(member), member);
    }

    private void move(Part part, Place span, Split split, boolean down) {
        int me = part.me();
        int top = top(me);
        for (int level = 0; level < top; level++) {
            for (int child : family(level, me)) {
                if (child == me) continue;
                var blocks = span.plus(split.count(firstBelow(me), start(level, child)));
                long count = split.count(start(level, child), end(level, child));
                if (down) part.send(levels() - 1 - level, child, blocks, count);
                else part.receive(level, child, blocks, count);
            }
        }
        if (me == root) return;
        long count = split.count(firstBelow(me), endBelow(me));
        if (down) part.receive(levels() - 1 - top, parent(me), span, count);
        else part.send(top, parent(me), span, count);
    }
}
