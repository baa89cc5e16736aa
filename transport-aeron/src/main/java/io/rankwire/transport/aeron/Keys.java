package io.rankwire.transport.aeron;

import io.rankwire.internal.control.Secrets;
import java.nio.ByteBuffer;

/**
 * The numbers that a stream to one rank must carry. They follow from the job's secret and that rank's nonce, so a
 * stranger's datagram is dropped before the driver keeps anything for it.
 */
final class Keys {
    static final int RAIL_BITS = 5;

    private final byte[] secret;
    private final byte[] nonce;
    private final int streamId;
    private final int sessionMask;

    Keys(byte[] secret, byte[] nonce) {
        this.secret = secret;
        this.nonce = nonce;
        ByteBuffer numbers = ByteBuffer.wrap(Secrets.proof(secret, "aeron stream 1", nonce));
        streamId = numbers.getInt() | 1; // Aeron reserves 0.
        sessionMask = numbers.getInt();
    }

    /** Names a sender and its rail. */
    static int laneId(int rank, int rail) {
        return rank << RAIL_BITS | rail;
    }

    static int rankOf(int laneId) {
        return laneId >> RAIL_BITS;
    }

    static int railOf(int laneId) {
        return laneId & ((1 << RAIL_BITS) - 1);
    }

    int streamId() {
        return streamId;
    }

    int sessionId(int laneId) {
        return laneId ^ sessionMask;
    }

    int laneIdOf(int sessionId) {
        return sessionId ^ sessionMask;
    }

    int initialTermId(int laneId) {
        return ByteBuffer.wrap(derive("aeron term", laneId)).getInt();
    }

    /** The payload of a stream's first frame. */
    byte[] proof(int laneId) {
        return derive("aeron hello", laneId);
    }

    private byte[] derive(String purpose, int laneId) {
        return Secrets.proof(
                secret,
                purpose,
                nonce,
                ByteBuffer.allocate(Integer.BYTES).putInt(laneId).array());
    }

    /** What an {@link Echo} must send to their owner. */
    byte[] echo() {
        return Secrets.proof(secret, "aeron echo", nonce);
    }
}
