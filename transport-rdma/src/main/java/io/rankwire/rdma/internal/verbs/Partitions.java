package io.rankwire.rdma.internal.verbs;

import java.util.Optional;

/** Chooses from a port's table of partition keys. Two limited members of a partition cannot reach each other. */
public final class Partitions {
    public static final int FULL_MEMBER = 0x8000;
    public static final int NONE = -1;

    private Partitions() {}

    /** The index of the first key with full membership, else of the first, or {@link #NONE}. Only {@code wanted} counts, if given. */
    public static int choose(int[] keys, Optional<Integer> wanted) {
        int limited = NONE;
        for (int index = 0; index < keys.length; index++) {
            int partition = keys[index] & ~FULL_MEMBER;
            if (partition == 0 || partition != wanted.orElse(partition)) continue;
            if ((keys[index] & FULL_MEMBER) != 0) return index;
            if (limited == NONE) limited = index;
        }
        return limited;
    }
}
