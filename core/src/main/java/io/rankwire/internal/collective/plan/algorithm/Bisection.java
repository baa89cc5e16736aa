package io.rankwire.internal.collective.plan.algorithm;

/**
 * A range of members cut in two, with the odd one in the lower half. Members at the same position in the halves are
 * partners. The odd one has none, and is served by the last of the upper half.
 */
public record Bisection(int from, int to) {
    public int middle() {
        return from + (to - from + 1) / 2;
    }

    /** The half that holds {@code member}. */
    public Bisection half(int member) {
        return member < middle() ? new Bisection(from, middle()) : new Bisection(middle(), to);
    }

    public Bisection otherHalf(int member) {
        return half(member < middle() ? middle() : from);
    }

    public int size() {
        return to - from;
    }

    /** The member without a partner, or -1. */
    public int odd() {
        return size() % 2 == 1 ? middle() - 1 : -1;
    }

    public int partner(int member) {
        int distance = middle() - from;
        return member < middle() ? Math.min(member + distance, to - 1) : member - distance;
    }

    public static double cost(Team team, double bytes, boolean reduces) {
        double total = 0;
        double oddOnes = 0;
        for (int k = 0; Circulant.skip(team.size(), k) > 1; k++) {
            int half = Circulant.skip(team.size(), k + 1);
            double share = bytes * half / team.size();
            double exchange = team.pricing().swap(half, share, reduces);
            total += exchange;
            boolean evenCut = team.size() % (2 << k) == 0;
            if (!evenCut && half > 1)
                oddOnes += reduces ? exchange : exchange - team.pricing().swap(half, 0, false);
        }
        return total + oddOnes;
    }
}
