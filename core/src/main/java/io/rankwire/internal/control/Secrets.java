package io.rankwire.internal.control;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/** Makes secrets, and proofs of knowing one. */
public final class Secrets {
    /** The length of a secret, a nonce and a proof. */
    public static final int BYTES = 32;

    private static final int BLOCK_BYTES = 64;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static byte[] random() {
        byte[] bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** The secret that a user's text stands for. */
    static byte[] of(String text) {
        return sha256().digest(text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * HMAC-SHA256 of {@code purpose} and {@code parts}, under a secret of at most 64 bytes. {@code javax.crypto.Mac}
     * gives the same, but every rank would pay for loading all security providers and the JCE policy.
     */
    public static byte[] proof(byte[] secret, String purpose, byte[]... parts) {
        MessageDigest digest = sha256();
        digest.update(padded(secret, 0x36));
        digest.update(purpose.getBytes(StandardCharsets.UTF_8));
        for (byte[] part : parts) digest.update(part);
        byte[] inner = digest.digest();
        digest.update(padded(secret, 0x5c));
        return digest.digest(inner);
    }

    private static byte[] padded(byte[] secret, int pad) {
        if (secret.length > BLOCK_BYTES) throw new IllegalArgumentException("a secret has at most 64 bytes");
        byte[] block = new byte[BLOCK_BYTES];
        for (int i = 0; i < block.length; i++) block[i] = (byte) (pad ^ (i < secret.length ? secret[i] : 0));
        return block;
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
