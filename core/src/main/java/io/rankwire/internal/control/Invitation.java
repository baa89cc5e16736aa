package io.rankwire.internal.control;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Where processes are to meet. It holds no secret: that follows from the nonce and from one that they share already.
 *
 * @param rank the first of those that its reader takes there
 */
public record Invitation(String address, long nonce, boolean singleMachine, int rank, int size) {
    private static final int NUMBERS_BYTES = Long.BYTES + 1 + 2 * Integer.BYTES;

    public Invitation forRank(int other) {
        return new Invitation(address, nonce, singleMachine, other, size);
    }

    /** The secret of the meeting with a nonce. */
    public static byte[] secret(byte[] shared, long nonce) {
        return Secrets.proof(
                shared,
                "meeting",
                ByteBuffer.allocate(Long.BYTES).putLong(nonce).array());
    }

    public byte[] encode() {
        byte[] text = address.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(NUMBERS_BYTES + text.length)
                .putLong(nonce)
                .put((byte) (singleMachine ? 1 : 0))
                .putInt(rank)
                .putInt(size)
                .put(text)
                .array();
    }

    /** Reads the rest of a buffer. */
    public static Invitation decode(ByteBuffer in) {
        long nonce = in.getLong();
        boolean singleMachine = in.get() != 0;
        int rank = in.getInt();
        int size = in.getInt();
        return new Invitation(StandardCharsets.UTF_8.decode(in).toString(), nonce, singleMachine, rank, size);
    }
}
