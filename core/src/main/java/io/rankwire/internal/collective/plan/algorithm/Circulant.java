package io.rankwire.internal.collective.plan.algorithm;

/**
 * The circulant graph of Träff's collectives: its skips come from halving the team's size again and again, rounding up.
 * They take ⌈log2 p⌉ rounds and move p - 1 blocks for every p.
 */
public final class Circulant {
    private Circulant() {}

    /** The size after {@code halvings}. */
    public static int skip(int size, int halvings) {
        return Math.ceilDiv(size, 1 << halvings);
    }

    public static double cost(Team team, double bytes, boolean reduces) {
        double total = 0;
        for (int k = 0; skip(team.size(), k) > 1; k++) {
            int blocks = skip(team.size(), k) - skip(team.size(), k + 1);
            // A run of blocks that wraps round the end of the vector is two messages.
            double messages = 1 + (blocks - 1.0) / team.size();
            double each = bytes * blocks / team.size() / messages;
            total += team.pricing().shift(skip(team.size(), k + 1), messages, each, reduces);
        }
        return total;
    }
}
