package io.rankwire;

import io.rankwire.internal.job.RankPort;

/** Where other jobs, or other ranks of this one, can {@link Communicator#connect}. It comes from {@link Job#openPort()}. */
public sealed interface Port extends AutoCloseable permits RankPort {
    /** {@return one line of text with the address and the port's own secret; whoever has it can connect, and do no more} */
    String name();

    /** Refuses those who wait, and all who come. Bridges that were made stay open. Closing again does nothing. */
    @Override
    void close();
}
