package io.rankwire;

import io.rankwire.internal.api.comm.RankBridge;

/**
 * Messages between two groups, from {@link Communicator#bridge} or a {@link Port}. Every source and destination is a rank of the other
 * group. MPI calls it an intercommunicator.
 */
public sealed interface Bridge extends PointToPoint, AutoCloseable permits RankBridge {
    /** {@return a communicator of this rank's own group, which closes with the bridge} */
    Communicator local();

    /** {@return the other group} */
    Group remote();

    /**
     * Makes a communicator of both groups, for collectives across them. It is a collective of both.
     *
     * @param last whether this rank's group comes second; if both say the same, the library picks
     * @return the new communicator
     */
    Communicator merge(boolean last);

    /** Frees this rank's part, as {@link Communicator#close()} does. */
    @Override
    void close();
}
