package io.rankwire.internal.control;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * How the two ends of a new connection prove that they know a key, without sending it. One end's view; does no I/O.
 *
 * <pre>
 * listener  challenge  | body | nonce |
 * dialler   claim      | body | nonce | proof |
 * listener  reply      | body | proof |
 * </pre>
 *
 * A proof is the HMAC of all that was said before it, so no body can be changed on the way. Each body has a fixed length,
 * so a stranger cannot have more read. An end {@link #say}s its own messages and {@link #hear}s the others, in this order.
 */
@SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
public final class Authentication {
    /** The messages, in their order. */
    public enum Message {
        CHALLENGE,
        CLAIM,
        REPLY
    }

    private final String purpose;

    /** Where each message starts, and the last one ends. */
    private final int[] starts = new int[Message.values().length + 1];

    private final ByteBuffer said;

    /** {@code purpose} keeps a proof for one protocol from serving in another. The rest are the lengths of the bodies. */
    public Authentication(String purpose, int challengeBytes, int claimBytes, int replyBytes) {
        this.purpose = purpose;
        starts[1] = challengeBytes + Secrets.BYTES;
        starts[2] = starts[1] + claimBytes + 2 * Secrets.BYTES;
        starts[3] = starts[2] + replyBytes + Secrets.BYTES;
        said = ByteBuffer.allocate(starts[3]);
    }

    /** Makes the next message, which is to be sent. */
    public byte[] say(Message message, byte[] body, byte[] key) {
        int start = said.position();
        said.put(body);
        if (message != Message.REPLY) said.put(Secrets.random());
        if (message != Message.CHALLENGE) said.put(proof(key, said.position()));
        if (said.position() != end(message)) throw new IllegalStateException("a " + message + " out of turn");
        return Arrays.copyOfRange(said.array(), start, said.position());
    }

    /** How many bytes have yet to be said or heard until this message is whole. */
    public int missingBytes(Message message) {
        return Math.max(0, end(message) - said.position());
    }

    /** Takes the next bytes from the other end. */
    public void hear(byte[] piece) {
        said.put(piece);
    }

    /** A whole message, from its body on. Believe it only once {@link #isProved}. */
    public ByteBuffer read(Message message) {
        return said.slice(starts[message.ordinal()], end(message) - starts[message.ordinal()]);
    }

    /** Whether a whole claim or reply, and all before it, comes from someone who knows the key. */
    public boolean isProved(Message message, byte[] key) {
        int start = end(message) - Secrets.BYTES;
        return MessageDigest.isEqual(proof(key, start), Arrays.copyOfRange(said.array(), start, end(message)));
    }

    /** Hides one secret in the reply, or brings it out again. The nonces make each pad a new one. */
    byte[] mask(byte[] secret, byte[] key) {
        byte[] masked = Secrets.proof(key, "pad for ".concat(purpose), Arrays.copyOf(said.array(), end(Message.CLAIM)));
        for (int i = 0; i < masked.length; i++) masked[i] ^= secret[i];
        return masked;
    }

    private int end(Message message) {
        return starts[message.ordinal() + 1];
    }

    private byte[] proof(byte[] key, int bytes) {
        return Secrets.proof(key, purpose, Arrays.copyOf(said.array(), bytes));
    }
}
