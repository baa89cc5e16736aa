package io.rankwire.internal.bootstrap;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.NamedParameterSpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/**
 * TLS 1.3 between those who know a job's secret, with no certificates to manage.
 *
 * <p>Every rank derives the same Ed25519 key from the secret, signs the same certificate with it, and trusts that one
 * alone. Both ends must present it. Session keys are ephemeral, as always in TLS 1.3.
 */
public final class JobTls {
    private static final int SEQUENCE = 0x30;
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;

    /** The AlgorithmIdentifier 1.3.101.112, from RFC 8410. */
    private static final byte[] ED25519 = {SEQUENCE, 5, 0x06, 3, 0x2b, 0x65, 0x70};

    private JobTls() {}

    /** The job's context. Make it once, and its engines with {@link #engine}. */
    public static SSLContext context(byte[] secret) {
        try {
            var generator = KeyPairGenerator.getInstance("Ed25519", "SunEC");
            generator.initialize(NamedParameterSpec.ED25519, new Seed(Secrets.proof(secret, "tls key")));
            KeyPair key = generator.generateKeyPair();
            char[] noPassword = {};
            var store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("job", key.getPrivate(), noPassword, new Certificate[] {selfSigned(key)});
            var keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, noPassword);
            var trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            var context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this JDK cannot do TLS 1.3 with Ed25519: " + e, e);
        }
    }

    /** An engine that speaks only TLS 1.3 and insists on the job's certificate, as client or as server. */
    public static SSLEngine engine(SSLContext context, boolean client) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(client);
        engine.setSSLParameters(parameters());
        return engine;
    }

    static Socket wrap(Socket plain, SSLContext context, boolean client) throws IOException {
        var socket = (SSLSocket) context.getSocketFactory().createSocket(plain, null, plain.getPort(), true);
        socket.setUseClientMode(client);
        socket.setSSLParameters(parameters());
        socket.startHandshake();
        return socket;
    }

    private static SSLParameters parameters() {
        var parameters = new SSLParameters();
        parameters.setProtocols(new String[] {"TLSv1.3"});
        parameters.setNeedClientAuth(true);
        return parameters;
    }

    /** An X.509 version 1 certificate that never expires. The JDK has no public class that writes one. */
    private static Certificate selfSigned(KeyPair key) throws GeneralSecurityException {
        byte[] name = new X500Principal("CN=rankwire job").getEncoded();
        byte[] validity = der(
                SEQUENCE,
                der(UTC_TIME, "700101000000Z".getBytes(StandardCharsets.US_ASCII)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(StandardCharsets.US_ASCII)));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] content = der(
                SEQUENCE, serial, ED25519, name, validity, name, key.getPublic().getEncoded());
        var signer = Signature.getInstance("Ed25519");
        signer.initSign(key.getPrivate());
        signer.update(content);
        byte[] certificate = der(SEQUENCE, content, ED25519, der(BIT_STRING, new byte[] {0}, signer.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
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

    /** An Ed25519 private key is 32 random bytes, so this makes the generator compute the public half of a given one. */
    private static final class Seed extends SecureRandom {
        private static final long serialVersionUID = 1;

        private final byte[] seed;

        Seed(byte[] seed) {
            this.seed = seed;
        }

        @Override
        public void nextBytes(byte[] bytes) {
            System.arraycopy(seed, 0, bytes, 0, bytes.length);
        }
    }
}
