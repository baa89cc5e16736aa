package io.rankwire;

import java.util.Arrays;
import java.util.List;

/** The operation depends on a rank that has died or has closed its {@link Job}, or its communicator is revoked. */
public final class RankFailedException extends RankwireException {
    private static final long serialVersionUID = 1;

    /** As {@link #ranks()} gives them. */
    private final int[] ranks;

    /**
     * Creates the exception.
     *
     * @param message the operation, and what became of the ranks
     * @param ranks the lost ranks, as numbered in the operation's communicator
     */
    public RankFailedException(String message, int... ranks) {
        super(message);
        this.ranks = ranks.clone();
    }

    /** {@return the lost ranks in ascending order, as numbered in the operation's communicator} */
    public List<Integer> ranks() {
        return Arrays.stream(ranks).sorted().boxed().toList();
    }
}
