package io.rankwire.mpi.internal;

import io.rankwire.Group;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What MPI does with groups beyond {@link Group}. */
public final class Groups {
    /** How alike two groups or communicators are, from most to least. */
    public enum Likeness {
        IDENTICAL,
        CONGRUENT,
        SIMILAR,
        UNEQUAL
    }

    private Groups() {}

    public static Likeness compare(Group one, Group other) {
        if (one.equals(other)) return Likeness.IDENTICAL;
        return one.size() == other.size() && one.difference(other).size() == 0 ? Likeness.SIMILAR : Likeness.UNEQUAL;
    }

    public static int rank(Dialect dialect, Group group) {
        return group.rank() < 0 ? dialect.undefined() : group.rank();
    }

    public static int[] translate(Dialect dialect, Group from, int[] ranks, Group to) {
        return Arrays.stream(ranks)
                .map(rank -> {
                    int found = from.translate(dialect.peer(rank, from.size()), to);
                    return found >= 0 ? found : rank == dialect.noRank() ? rank : dialect.undefined();
                })
                .toArray();
    }

    public static int[] checked(Group group, int... ranks) {
        for (int rank : ranks) {
            if (rank < 0 || rank >= group.size())
                throw ErrorClass.RANK.fault("a group of " + group.size() + " has no rank " + rank);
        }
        return ranks;
    }

    /** As {@link #checked}, and each only once. */
    public static int[] distinct(Group group, int[] ranks) {
        ErrorClass.RANK.require(Arrays.stream(ranks).distinct().count() == ranks.length, "a rank is named twice");
        return checked(group, ranks);
    }

    /** The ranks of triples of first, last and stride. */
    public static int[] expand(Group group, int[][] ranges) {
        return distinct(
                group,
                Arrays.stream(ranges)
                        .flatMapToInt(range -> {
                            ErrorClass.RANK.require(
                                    range.length == 3 && range[2] != 0 && ((long) range[1] - range[0]) * range[2] >= 0,
                                    "a range is a first rank, a last one, and a stride that leads from one to the other");
                            int steps = (range[1] - range[0]) / range[2];
                            var _ = checked(group, range[0], range[0] + steps * range[2]);
                            return IntStream.rangeClosed(0, steps).map(step -> range[0] + step * range[2]);
                        })
                        .toArray());
    }
}
