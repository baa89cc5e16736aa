package io.rankwire.internal.status;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Writes sets of ranks for people. */
public final class RankSets {
    private RankSets() {}

    /** Such as {@code ranks 0-3, 7}. */
    public static String describe(BitSet ranks) {
        List<String> runs = new ArrayList<>();
        for (int first = ranks.nextSetBit(0); first >= 0; ) {
            int end = ranks.nextClearBit(first);
            runs.add(end - first == 1 ? Integer.toString(first) : first + "-" + (end - 1));
            first = ranks.nextSetBit(end);
        }
        return (ranks.cardinality() == 1 ? "rank " : "ranks ") + String.join(", ", runs);
    }
}
