package io.rankwire.spi;

import java.util.Optional;

/**
 * A reliable, ordered path for frames to one peer. Experimental.
 *
 * <p>A frame is three header words, which mean nothing to the transport, and a payload.
 */
public interface Lane {
    /** From {@link #send}: there is no room now. */
    int FULL = -1;

    /** A payload up to this size is taken whole or not at all. */
    int WHOLE_BYTES = 480;

    /** A longer payload may be cut, at a multiple of this. */
    int CUT_BYTES = 64;

    /**
     * Sends one frame with as much of a payload as suits the lane. The payload is free for reuse on return.
     *
     * @param word0 of the header
     * @param word1 of the header
     * @param word2 of the header
     * @param payload holds the bytes
     * @param offset of the first byte in {@code payload}
     * @param bytes how many are on offer, from 0
     * @return how many the frame took, which is at least one if any were on offer, or {@link #FULL}
     */
    int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes);

    /** {@return how often it has gone on over a new connection, with nothing lost} */
    default long resumptions() {
        return 0;
    }

    /** {@return whether {@link #remoteMemory} takes arrays on the heap too; only the library's own lanes do} */
    default boolean takesArrays() {
        return false;
    }

    /** {@return this lane's way to move native memory without frames, if it has one; asked once, when first needed} */
    default Optional<RemoteMemory> remoteMemory() {
        return Optional.empty();
    }
}
