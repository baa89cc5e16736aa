package io.rankwire.spi;

import java.util.List;

/**
 * Moves ordered frames between this rank and its peers. Experimental.
 *
 * <p>The library calls a transport and its lanes from one thread at a time, though not always the same one, and no call
 * may block. Start-up runs {@link #address}, {@link #meet}, {@link #reach} and {@link #start}, in that order.
 */
public interface Transport extends AutoCloseable {
    /** From {@link #arm}: sleep until woken. */
    long UNTIL_WOKEN = Long.MAX_VALUE;

    /** {@return what peers need to know to reach this rank; not empty} */
    byte[] address();

    /**
     * Takes the addresses of all ranks.
     *
     * @param addresses by rank; empty for a rank that lacks this transport
     * @throws TransportUnavailableException if this rank cannot take part after all
     */
    void meet(List<byte[]> addresses) throws TransportUnavailableException;

    /**
     * Lists the lanes to a peer without opening any. Both ends must list the same lanes, in the same order. It is
     * asked again when the peer is first used, and must answer the same.
     *
     * @param peer another rank, which has an address
     * @return the cost of each rail; empty if the peer is out of reach
     */
    List<LaneCost> reach(int peer);

    /** Says that all ranks have met. */
    default void start() {}

    /**
     * Opens a lane, on its first use. The peer need not open its end to receive, and may open it at the same time.
     *
     * @param peer another rank
     * @param rail an index into {@link #reach}
     * @return the lane, which may be {@link Lane#FULL} until it is connected
     */
    Lane open(int peer, int rail);

    /**
     * Delivers frames that have arrived, and moves those that wait to leave. Does a bounded amount of work.
     *
     * @param sink may open lanes and send while it is called
     * @return a count of the work done; zero drives the back-off
     */
    int poll(FrameSink sink);

    /** {@return whether something that was handed to a lane will stay here unless {@link #poll} is called} */
    default boolean needsPoll() {
        return false;
    }

    /** {@return whether all frames to connected peers would still arrive if this transport closed now} */
    default boolean drained() {
        return true;
    }

    /**
     * Prepares for sleep: until {@link #disarm}, the first arrival, completion or room on a full lane must lead to
     * {@link TransportContext#wake}. The library may still send and poll meanwhile.
     *
     * @return 0 if there is work already, or else how many nanoseconds may pass before the next poll
     */
    long arm();

    /** Ends the need to wake anyone. */
    void disarm();

    /**
     * Gives up on a peer that is gone. On return, nothing more is delivered from it, completed for it, or done to the
     * memory of its unfinished transfers.
     *
     * @param peer another rank
     */
    void disconnect(int peer);

    /** Frees everything, and ends all unfinished transfers as {@link #disconnect} does. */
    @Override
    void close();
}
