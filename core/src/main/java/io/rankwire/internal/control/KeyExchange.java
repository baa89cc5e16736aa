package io.rankwire.internal.control;

import java.net.ProtocolException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import javax.crypto.KeyAgreement;

/** One side of an X25519 key agreement, for channels that others can read. Thread-safe. */
public final class KeyExchange {
    private static final String ALGORITHM = "X25519";

    private final KeyPair pair;

    /** Makes a new key pair. */
    public KeyExchange() {
        try {
            pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JDK has no " + ALGORITHM, e);
        }
    }

    public byte[] publicKey() {
        return pair.getPublic().getEncoded();
    }

    /** The key that the owner of {@code theirs} gets from this side's {@link #publicKey}, and nobody else can. */
    public byte[] agree(byte[] theirs) throws ProtocolException {
        try {
            var agreement = KeyAgreement.getInstance(ALGORITHM);
            agreement.init(pair.getPrivate());
            agreement.doPhase(KeyFactory.getInstance(ALGORITHM).generatePublic(new X509EncodedKeySpec(theirs)), true);
            byte[] mine = publicKey();
            boolean first = Arrays.compare(mine, theirs) < 0;
            // RFC 7748, section 6.1, has both public keys go into the key.
            return Secrets.proof(
                    agreement.generateSecret(), "agreed key", first ? mine : theirs, first ? theirs : mine);
        } catch (GeneralSecurityException e) {
            throw new ProtocolException("a damaged public key arrived: " + e.getMessage());
        }
    }
}
