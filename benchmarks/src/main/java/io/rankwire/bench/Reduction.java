package io.rankwire.bench;

import io.rankwire.Op;
import java.util.Locale;

/** The operations that nccl-tests times, with test values whose results are known in closed form. */
public enum Reduction {
    SUM,
    PROD,
    MIN,
    MAX,
    AVG;

    Op op() {
        return switch (this) {
            case SUM -> Op.SUM;
            case PROD -> Op.PRODUCT;
            case MIN -> Op.MIN;
            case MAX -> Op.MAX;
            case AVG -> Op.AVERAGE;
        };
    }

    /** At each index one rank has a value from 2 to 8 and the others have the same small one, so nothing overflows. */
    double contribution(int rank, int ranks, long index) {
        return index % ranks == rank ? special(index) : ordinary();
    }

    /** The result over the first {@code contributors} ranks. */
    double result(int contributors, int ranks, long index) {
        boolean included = index % ranks < contributors;
        double other = included ? special(index) : ordinary();
        double sum = (contributors - 1) * ordinary() + other;
        return switch (this) {
            case SUM -> sum;
            case AVG -> sum / contributors;
            case PROD, MIN, MAX -> other;
        };
    }

    private double ordinary() {
        return this == MIN ? 9 : 1;
    }

    private static double special(long index) {
        return 2.0 + (double) (index % 7);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
