package io.rankwire.spi;

import org.jspecify.annotations.Nullable;

/**
 * Moves bytes between the native memory of a lane's two ends, without a copy in Java. Experimental.
 *
 * <p>Every buffer passed here has an {@link Buffer#address()}, unless the lane {@linkplain Lane#takesArrays takes arrays}.
 */
public interface RemoteMemory {
    /** From {@link #expose}: not this memory, so frames must carry it. */
    long REFUSED = -1;

    /** From {@link #write} and {@link #read}: not this local memory, so frames must carry it. */
    long UNREACHABLE = -1;

    /** Who moves the bytes. */
    enum Mover {
        /** The calling thread, before it returns. Exposed memory cannot be taken back without the peer's consent. */
        PROCESSOR,
        /** Both ends' polls, over a byte stream. It cannot {@link RemoteMemory#read}, and calls {@link Completion#passed}. */
        STREAM,
        /** A device, with no help from the other end. */
        DEVICE
    }

    /** Hears of the end of a read or write, from {@link Transport#poll} or from the call that started it. */
    interface Completion {
        /**
         * Says that a frame sent on the lane from now on arrives after the written bytes, while the local memory is still
         * needed in case they have to be sent again. Only a {@link Mover#STREAM} calls it, once before {@link #moved}.
         *
         * @param memory the one that moves the bytes
         * @param bytes as many as the call started
         * @param error null if they are on their way
         */
        @SuppressWarnings("exports") // Users need not have JSpecify.
        default void passed(RemoteMemory memory, long bytes, @Nullable String error) {}

        /**
         * Says that the local memory is free. A frame sent on the lane from now on arrives after the written bytes.
         *
         * @param memory the one that moved the bytes
         * @param bytes as many as the call started
         * @param error null if they were moved
         */
        @SuppressWarnings("exports") // Users need not have JSpecify.
        void moved(RemoteMemory memory, long bytes, @Nullable String error);
    }

    /** {@return who moves the bytes} */
    Mover mover();

    /** {@return the size from which this beats frames} */
    long worthwhileBytes();

    /**
     * Lets the peer read and write a range.
     *
     * @param buffer holds the range
     * @param offset of the range in the buffer
     * @param bytes its length
     * @return the key that the peer must show, or {@link #REFUSED}
     */
    long expose(Buffer buffer, long offset, long bytes);

    /**
     * As {@link #expose}, for a range whose bytes may be written more than once. A later write must not be overtaken.
     *
     * @param buffer holds the range
     * @param offset of the range in the buffer
     * @param bytes its length
     * @return the key that the peer must show, or {@link #REFUSED}
     */
    default long exposeInOrder(Buffer buffer, long offset, long bytes) {
        return expose(buffer, offset, bytes);
    }

    /**
     * Ends an exposure.
     *
     * @param key from {@link #expose}
     */
    void deregister(long key);

    /**
     * Starts to copy local memory to the peer's.
     *
     * @param local holds the bytes
     * @param offset of the first in {@code local}
     * @param bytes how many are on offer
     * @param remoteAddress where the first goes, within an exposed range
     * @param key of that range
     * @param completion called once if any bytes were started
     * @return how many were started, a multiple of {@link Lane#CUT_BYTES} unless all; 0 if there is no room now; or
     *     {@link #UNREACHABLE}
     */
    long write(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion);

    /**
     * Starts to copy the peer's memory to local memory. Arguments and result are as for {@link #write}.
     *
     * @param local takes the bytes
     * @param offset of the first in {@code local}
     * @param bytes how many are wanted
     * @param remoteAddress of the first, within an exposed range
     * @param key of that range
     * @param completion called once if any bytes were started
     * @return how many were started
     */
    long read(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion);
}
