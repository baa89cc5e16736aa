package io.rankwire.transport.netty.socket;

import io.netty.internal.tcnative.CertificateVerifier;
import io.netty.internal.tcnative.Library;
import io.netty.internal.tcnative.SSL;
import io.netty.internal.tcnative.SSLContext;
import io.netty.util.internal.NativeLibraryLoader;
import io.netty.util.internal.PlatformDependent;
import io.rankwire.internal.control.JobCertificate;
import io.rankwire.internal.os.Platform;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLException;

/**
 * A job's TLS in Netty's build of BoringSSL. Its binding takes native addresses, as a {@link Stream} does, so Netty's
 * {@code SSLEngine} on top of it would only add classes to load.
 */
final class BoringTls implements Tls {
    private static final Optional<String> OBSTACLE = load();

    private final long context;

    // BoringSSL takes these for each session, and not for the context.
    private long chain;
    private long key;

    BoringTls(byte[] secret) throws IOException {
        context = newContext();
        try {
            parse(new JobCertificate(secret));
        } catch (IOException e) {
            close();
            throw e;
        }
        SSLContext.setVerify(context, SSL.SSL_CVERIFY_REQUIRED, 1);
        SSLContext.setCertVerifyCallback(context, new CertificateVerifier() {
            @Override
            public int verify(long session, byte[][] theirs, String algorithm) {
                return theirs.length == 1 && JobCertificate.isOfJob(theirs[0], secret)
                        ? X509_V_OK
                        : X509_V_ERR_CERT_UNTRUSTED;
            }
        });
    }

    /** Why this process cannot use it, if so. */
    static Optional<String> obstacle() {
        return OBSTACLE;
    }

    @Override
    public Stream wrap(Stream inner, boolean client) throws IOException {
        long session = SSL.newSSL(context, !client);
        if (session == 0) throw new SSLException("cannot start a TLS session: " + SSL.getLastError());
        try {
            SSL.setKeyMaterial(session, chain, key);
        } catch (Exception e) {
            SSL.freeSSL(session);
            throw new SSLException("cannot start a TLS session: " + e.getMessage(), e);
        }
        return new BoringTlsStream(inner, session);
    }

    @Override
    public void close() {
        if (chain != 0) SSL.freeX509Chain(chain);
        if (key != 0) SSL.freePrivateKey(key);
        SSLContext.free(context);
    }

    private static Optional<String> load() {
        if (!Platform.LINUX) return Optional.of("BoringSSL is included for Linux only");
        if (Boolean.getBoolean("io.netty.handler.ssl.noOpenSsl")) return Optional.of("io.netty.handler.ssl.noOpenSsl");
        NativeFolder.choose();
        try {
            NativeLibraryLoader.load(
                    "netty_tcnative_linux_" + PlatformDependent.normalizedArch(), Library.class.getClassLoader());
            Library.initialize("provided", null);
            // A framework may have put an older binding on the class path.
            SSLContext.free(newContext());
            return Optional.empty();
        } catch (Exception | LinkageError e) {
            return Optional.of(e.toString());
        }
    }

    private static long newContext() throws IOException {
        long context;
        try {
            context = SSLContext.make(SSL.SSL_PROTOCOL_TLSV1_3, SSL.SSL_MODE_COMBINED);
        } catch (Exception e) {
            throw new SSLException("cannot set up TLS: " + e.getMessage(), e);
        }
        SSLContext.setOptions(context, SSL.SSL_OP_NO_TLSv1 | SSL.SSL_OP_NO_TLSv1_1 | SSL.SSL_OP_NO_TLSv1_2);
        SSLContext.setNumTickets(context, 0); // A session is never resumed.
        return context;
    }

    private void parse(JobCertificate own) throws IOException {
        long chainText = 0;
        long keyText = 0;
        try {
            chainText = pem("CERTIFICATE", own.encoded());
            chain = SSL.parseX509Chain(chainText);
            keyText = pem("PRIVATE KEY", own.privateKey().getEncoded());
            key = SSL.parsePrivateKey(keyText, null);
        } catch (Exception e) {
            throw new SSLException("cannot set up TLS: " + e.getMessage(), e);
        } finally {
            if (chainText != 0) SSL.freeBIO(chainText);
            if (keyText != 0) SSL.freeBIO(keyText);
        }
    }

    /** A memory BIO that holds the text of RFC 7468. */
    private static long pem(String label, byte[] der) throws Exception {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        long bio = SSL.newMemBIO();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text =
                    arena.allocateFrom("-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
            SSL.bioWrite(bio, text.address(), (int) text.byteSize() - 1);
        }
        return bio;
    }
}
