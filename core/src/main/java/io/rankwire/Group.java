package io.rankwire;

import io.rankwire.internal.api.comm.RankGroup;

/**
 * Some ranks of a job in an order, numbered from 0. It is an immutable value, made without communication from {@link
 * Communicator#group()}. Two are equal if they have the same ranks in the same order.
 */
public sealed interface Group permits RankGroup {
    /** {@return the number of ranks} */
    int size();

    /** {@return the calling rank's number in it, or {@link Communicator#NO_RANK}} */
    int rank();

    /**
     * Finds a rank of this group in another.
     *
     * @param rank its number here, or {@link Communicator#NO_RANK}
     * @param other a group of the same job
     * @return its number there, or {@link Communicator#NO_RANK}
     */
    int translate(int rank, Group other);

    /**
     * Picks ranks.
     *
     * @param ranks their numbers here, each once
     * @return those, in the order given
     */
    Group select(int... ranks);

    /**
     * Drops ranks.
     *
     * @param ranks their numbers here
     * @return the others, in their present order
     */
    Group without(int... ranks);

    /**
     * Joins two groups.
     *
     * @param other a group of the same job
     * @return this group's ranks, then those that only the other has
     */
    Group union(Group other);

    /**
     * Keeps the common ranks.
     *
     * @param other a group of the same job
     * @return the ranks that both have, in this group's order
     */
    Group intersection(Group other);

    /**
     * Drops another group's ranks.
     *
     * @param other a group of the same job
     * @return the ranks that only this group has, in its order
     */
    Group difference(Group other);
}
