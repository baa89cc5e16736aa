package io.rankwire;

import io.rankwire.internal.api.comm.RankCommunicator;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks, numbered from 0, with a message space of its own. Its operations are those of {@link PointToPoint},
 * {@link DataMovement} and {@link Reductions}.
 *
 * <p>Any thread may call any method. Collectives match in the order in which each rank calls them, so threads that run
 * collectives side by side each use a {@link #dup()}. A collective cannot be cancelled: interrupting a blocking one
 * fails the communicator on all ranks.
 *
 * <p>Bad arguments throw {@link IllegalArgumentException} before anything is sent, and so does a closed communicator.
 * Other failures are {@link RankwireException}s.
 */
public sealed interface Communicator extends PointToPoint, DataMovement, Reductions, AutoCloseable
        permits RankCommunicator {
    /** As the source of a receive or probe: whichever rank's message comes first. */
    int ANY_SOURCE = -2;

    /** A peer with which every operation finishes at once and moves nothing, for the edges of a grid. */
    int NO_RANK = -3;

    /** As the tag of a receive or probe: whatever tag the message has. */
    int ANY_TAG = -4;

    /** {@return this rank's number, from 0} */
    int rank();

    /** {@return the number of ranks} */
    int size();

    /** {@return the job that this communicator belongs to} */
    Job job();

    /**
     * Makes a communicator of the same ranks, whose messages never match this one's. It is a collective.
     *
     * @return the new communicator
     */
    Communicator dup();

    /**
     * Divides the ranks into new communicators. It is a collective.
     *
     * @param color ranks that pass the same one, from 0, end up together
     * @param key orders the ranks of a new communicator; ties keep their present order
     * @return this rank's new communicator
     */
    Communicator split(int color, int key);

    /**
     * Divides the ranks by host, in their present order. It is a collective.
     *
     * @return the communicator of this rank's host
     */
    Communicator splitByHost();

    /** {@return its ranks, in their order} */
    Group group();

    /**
     * Makes a communicator of some of the ranks. Only those call it, all with the same group.
     *
     * @param group has the calling rank
     * @return the new communicator, in the group's order
     */
    Communicator subset(Group group);

    /**
     * Connects two groups of its ranks that have none in common. Only their ranks call it.
     *
     * @param local the calling rank's group
     * @param remote the other, whose ranks pass the two the other way round
     * @return the bridge
     */
    Bridge bridge(Group local, Group remote);

    /**
     * Fails this communicator on all ranks, so that those which wait on a survivor hear of a loss too. Pending and later
     * operations throw {@link RankFailedException}, except {@link #agree}, {@link #shrink} and {@link #repair}. So do those of its graphs and windows. One rank's call is enough,
     * and it does not wait.
     */
    void revoke();

    /**
     * Has the surviving ranks agree, as on whether a step succeeded. It is a collective that works on a failed
     * communicator, and gives all ranks the same answer whoever dies in it.
     *
     * @param flag this rank's vote
     * @return whether all survivors passed {@code true}
     */
    boolean agree(boolean flag);

    /**
     * Makes a communicator of the ranks that have neither died nor closed their job, in their present order. It is a
     * collective that works on a failed communicator. A rank that dies in it is in the result on all ranks, or on none.
     *
     * @return the new communicator
     */
    Communicator shrink();

    /**
     * Makes a communicator of the same size, with the survivors at their old ranks and new processes in the places of the lost.
     * Those come from {@code jrun --on-failure replace}, from a restart, or from among the newcomers that wait. It is a
     * collective that works on a failed communicator, and ends alike on all survivors whoever dies in it.
     *
     * @param timeout how long to wait for the new processes
     * @return the new communicator, which is {@link Job#world()} in those
     * @throws WaitTimeoutException if some have not come; this one can still be repaired or shrunk
     */
    Communicator repair(Duration timeout);

    /**
     * Appends the processes that wait to join the job. It is a collective, and ends alike on all ranks whoever dies in it.
     *
     * @param timeout how long to wait for the first, which may be zero
     * @return a new communicator, which is {@link Job#world()} in the newcomers, or this one if nobody came
     * @throws RankFailedException if this one has lost a rank; repair or shrink it first
     */
    Communicator grow(Duration timeout);

    /**
     * Waits for the ranks of one {@link #connect}. It is a collective.
     *
     * @param port one that the root has opened; ignored on other ranks
     * @param root the rank that has the port
     * @param timeout the root's counts
     * @return the bridge to those ranks
     * @throws WaitTimeoutException if nobody has connected
     */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    Bridge accept(@Nullable Port port, int root, Duration timeout);

    /**
     * Connects to the ranks that {@link #accept} on a port. It is a collective.
     *
     * @param name the port's {@link Port#name()}; ignored on other ranks than the root
     * @param root the rank that has the name
     * @param timeout the root's counts
     * @return the bridge to those ranks
     * @throws WaitTimeoutException if the port is open, but nobody has accepted
     */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    Bridge connect(@Nullable String name, int root, Duration timeout);

    /**
     * Has {@code jrun} start another job on the same hosts, and connects to it. That job finds the bridge in {@link
     * Job#parent()}. It is a collective.
     *
     * @param programs the words of each, as on a line of {@code jrun --app}: {@code List.of(List.of("-n", "4", "Worker.java"))};
     *     ignored on other ranks than the root
     * @param root the rank that names the programs
     * @param timeout how long they may take to join; the root's counts
     * @return the bridge to their ranks
     */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    Bridge spawn(@Nullable List<List<String>> programs, int root, Duration timeout);

    /**
     * Ends all ranks of the job at once. It does not return: in {@link Rankwire#run} it throws.
     *
     * @param status the job's exit status, from 1 to 255
     * @param reason shown to the user
     */
    void abort(int status, String reason);

    /**
     * Frees this rank's part, without waiting for other ranks. Pending requests still finish. Closing again does
     * nothing, and nor does closing {@link Job#world()}, which ends with its job.
     */
    @Override
    void close();
}
