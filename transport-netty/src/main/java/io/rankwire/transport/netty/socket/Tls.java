package io.rankwire.transport.netty.socket;

import io.rankwire.internal.control.JobTls;
import java.io.IOException;
import javax.net.ssl.SSLContext;

/** Puts streams under a job's TLS. Both engines speak the same protocol, so the ends of a stream may differ in theirs. */
public interface Tls extends AutoCloseable {
    /** BoringSSL where it loads, since it takes little over half the time, and has no need to be compiled first. */
    static Tls quickest(byte[] secret) throws IOException {
        return BoringTls.obstacle().isEmpty() ? new BoringTls(secret) : ofJdk(secret);
    }

    static Tls ofJdk(byte[] secret) {
        SSLContext context = JobTls.context(secret);
        return (inner, client) -> new JdkTlsStream(inner, JobTls.engine(context, client));
    }

    /** Which engine {@link #quickest} takes, and why. */
    static String describe() {
        return BoringTls.obstacle().map(why -> "the JDK's engine (" + why + ")").orElse("BoringSSL");
    }

    /** The result owns {@code inner}. */
    Stream wrap(Stream inner, boolean client) throws IOException;

    /** The streams must have been closed. */
    @Override
    default void close() {}
}
