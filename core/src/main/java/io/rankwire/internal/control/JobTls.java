package io.rankwire.internal.control;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * The JDK's TLS 1.3 between those who know a job's secret. Both ends must present a {@link JobCertificate}. Session keys
 * are ephemeral, as always in TLS 1.3.
 */
public final class JobTls {
    private JobTls() {}

    /** The job's context. Make it once, and its engines with {@link #engine}. */
    public static SSLContext context(byte[] secret) {
        try {
            var own = new JobCertificate(secret);
            Certificate certificate = CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(own.encoded()));
            char[] noPassword = {};
            var store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("job", own.privateKey(), noPassword, new Certificate[] {certificate});
            var keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, noPassword);
            var context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), new TrustManager[] {new Trust(secret)}, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this JDK cannot do TLS 1.3: " + e, e);
        }
    }

    /** An engine that speaks only TLS 1.3 and insists on a certificate of the job, as client or as server. */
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
        // BoringSSL's first choice too. The JDK's has more rounds, and P-256 is no stronger than this.
        parameters.setCipherSuites(
                new String[] {"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"});
        parameters.setNeedClientAuth(true);
        return parameters;
    }

    private static final class Trust implements X509TrustManager {
        private final byte[] secret;

        Trust(byte[] secret) {
            this.secret = secret;
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String algorithm) throws CertificateException {
            if (chain.length != 1 || !JobCertificate.isOfJob(chain[0].getEncoded(), secret))
                throw new CertificateException("the other end does not know the job's secret");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String algorithm) throws CertificateException {
            checkClientTrusted(chain, algorithm);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
