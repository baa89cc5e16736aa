package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Secrets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-GCM for one direction of a channel, on one thread at a time. The nonce is a message's number, so one that is
 * dropped, repeated or moved is refused like one that was changed.
 */
final class Seal {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final SecretKeySpec key;
    private final Cipher cipher;
    private long messages;

    /** {@code sender} is the public key of the end that closes messages, which gives each direction its own key. */
    Seal(byte[] agreed, byte[] sender) throws IOException {
        key = new SecretKeySpec(Secrets.proof(agreed, "agent channel", sender), "AES");
        try {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IOException("this JDK has no AES-GCM", e);
        }
    }

    byte[] close(byte[] message) throws IOException {
        return apply(Cipher.ENCRYPT_MODE, message);
    }

    byte[] open(byte[] message) throws IOException {
        return apply(Cipher.DECRYPT_MODE, message);
    }

    private byte[] apply(int mode, byte[] message) throws IOException {
        byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putLong(messages++).array();
        try {
            cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
            return cipher.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IOException("a frame was changed on its way", e);
        }
    }
}
