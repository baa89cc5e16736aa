package io.rankwire.internal.control;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.spec.ECGenParameterSpec;
import java.util.Arrays;

/**
 * A new P-256 key, and an X.509 certificate that only someone with the job's secret can have made for it. So there is
 * nothing to issue or renew.
 *
 * <p>Where an authority's signature would be, it has the HMAC of its content under the secret. No TLS library looks there
 * when it is told to ask {@link #isOfJob}. P-256, because Netty's BoringSSL does not accept Ed25519.
 */
public final class JobCertificate {
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT = 0x06;
    private static final int UTF8_STRING = 0x0c;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int SET = 0x31;

    /** The AlgorithmIdentifier ecdsa-with-SHA256, from RFC 5758. A peer would refuse one that TLS does not list. */
    private static final byte[] ALGORITHM = {
        SEQUENCE, 10, OBJECT, 8, 0x2a, (byte) 0x86, 0x48, (byte) 0xce, 0x3d, 4, 3, 2
    };

    /** The attribute commonName, 2.5.4.3. */
    private static final byte[] COMMON_NAME = {OBJECT, 3, 0x55, 4, 3};

    /** A SubjectPublicKeyInfo of P-256. It ends the content, behind which are the algorithm and the HMAC. */
    private static final int PUBLIC_KEY_BYTES = 91;

    private static final int TRAILER_BYTES = ALGORITHM.length + 3 + Secrets.BYTES;

    private final PrivateKey privateKey;
    private final byte[] encoded;

    public JobCertificate(byte[] secret) {
        KeyPair pair;
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            pair = generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK cannot make a P-256 key: " + e, e);
        }
        privateKey = pair.getPrivate();
        encoded = certify(pair.getPublic().getEncoded(), secret);
    }

    /** Whether these bytes are a certificate that was made with this secret. */
    public static boolean isOfJob(byte[] certificate, byte[] secret) {
        int keyEnd = certificate.length - TRAILER_BYTES;
        if (keyEnd < PUBLIC_KEY_BYTES) return false;
        byte[] publicKey = Arrays.copyOfRange(certificate, keyEnd - PUBLIC_KEY_BYTES, keyEnd);
        return MessageDigest.isEqual(certify(publicKey, secret), certificate);
    }

    public PrivateKey privateKey() {
        return privateKey;
    }

    /** In DER. */
    public byte[] encoded() {
        return encoded.clone();
    }

    /** A certificate of version 1 that never expires. The JDK has no public class that writes one. */
    private static byte[] certify(byte[] publicKey, byte[] secret) {
        byte[] name = der(SEQUENCE, der(SET, der(SEQUENCE, COMMON_NAME, text(UTF8_STRING, "rankwire job"))));
        byte[] validity = der(SEQUENCE, text(UTC_TIME, "700101000000Z"), text(GENERALIZED_TIME, "99991231235959Z"));
        byte[] content = der(SEQUENCE, der(INTEGER, new byte[] {1}), ALGORITHM, name, validity, name, publicKey);
        byte[] proof = Secrets.proof(secret, "tls certificate", content);
        return der(SEQUENCE, content, ALGORITHM, der(BIT_STRING, new byte[] {0}, proof));
    }

    private static byte[] text(int tag, String text) {
        return der(tag, text.getBytes(StandardCharsets.US_ASCII));
    }

    /** A DER element whose content is under 256 bytes. */
    private static byte[] der(int tag, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        for (byte[] part : parts) content.writeBytes(part);
        var element = new ByteArrayOutputStream();
        element.write(tag);
        if (content.size() >= 0x80) element.write(0x81);
        element.write(content.size());
        element.writeBytes(content.toByteArray());
        return element.toByteArray();
    }
}
