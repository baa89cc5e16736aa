package io.rankwire.transport.netty.socket;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.control.JobCertificate;
import io.rankwire.internal.control.JobTls;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.memory.Raw;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each pair of engines, over a wire that cuts reads and writes at random. */
@EnabledOnOs(OS.LINUX)
class TlsEnginesTest {
    private static final int STEPS = 100_000;

    private final byte[] secret = Secrets.random();
    private final Random random = new Random(1);
    private final Deque<Byte> up = new ArrayDeque<>();
    private final Deque<Byte> down = new ArrayDeque<>();
    private final List<Tls> engines = new ArrayList<>();
    private final List<Stream> streams = new ArrayList<>();
    private final Arena arena = Arena.ofShared();

    @AfterEach
    void close() {
        streams.forEach(Stream::close);
        engines.forEach(Tls::close);
        arena.close();
    }

    @Test
    void linuxGetsBoringSsl() {
        assertThat(Tls.describe()).isEqualTo("BoringSSL");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void bytesArriveWholeHoweverTheyAreCut(boolean boringClient, boolean boringServer) throws IOException {
        Stream client = end(boringClient, secret, true);
        Stream server = end(boringServer, secret, false);
        establish(client, server);
        byte[] data = new byte[200_000];
        random.nextBytes(data);
        assertThat(pass(client, server, data)).isEqualTo(data);
        assertThat(pass(server, client, data)).isEqualTo(data);
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, true", "true, false, true", "true, false, false",
        "false, true, true", "false, false, true", "false, false, false"
    })
    void eachEndByItselfRefusesAStranger(boolean boring, boolean client, boolean hasCertificate) throws Exception {
        Stream rank = end(boring, secret, client);
        Stream stranger = new JdkTlsStream(
                client ? new Wire(up, down) : new Wire(down, up), JobTls.engine(credulous(hasCertificate), !client));
        streams.add(stranger);
        assertThatThrownBy(() -> establish(rank, stranger))
                .isInstanceOf(SSLException.class)
                .hasMessageMatching("(?is).*(certificate|secret).*");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aRecordIsHiddenAndCannotBeChanged(boolean boring) throws IOException {
        Stream client = end(boring, secret, true);
        Stream server = end(boring, secret, false);
        establish(client, server);
        MemorySegment text = arena.allocateFrom("the payload");
        assertThat(client.write(text.address(), 11, 0, 0)).isEqualTo(11);
        for (int step = 0; step < STEPS && !client.flush(); step++) Thread.onSpinWait();
        byte[] seen = new byte[up.size()];
        for (int i = 0; i < seen.length; i++) seen[i] = up.remove();
        assertThat(new String(seen, ISO_8859_1)).hasSizeGreaterThan(11).doesNotContain("payload");
        seen[seen.length - 20] ^= 1;
        for (byte value : seen) up.add(value);
        assertThatThrownBy(() -> {
                    for (int step = 0; step < STEPS; step++) server.read(text.address(), 11);
                })
                .isInstanceOf(SSLException.class);
    }

    private Stream end(boolean boring, byte[] key, boolean client) throws IOException {
        engines.add(boring ? new BoringTls(key) : Tls.ofJdk(key));
        streams.add(engines.getLast().wrap(client ? new Wire(down, up) : new Wire(up, down), client));
        return streams.getLast();
    }

    /** Accepts anyone, and has another job's certificate or none. */
    private static SSLContext credulous(boolean hasCertificate) throws Exception {
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        if (hasCertificate) {
            var other = new JobCertificate(Secrets.random());
            Certificate certificate = CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(other.encoded()));
            store.setKeyEntry("job", other.privateKey(), new char[0], new Certificate[] {certificate});
        }
        var keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        var anyone = new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String algorithm) {}

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String algorithm) {}

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        var context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), new TrustManager[] {anyone}, null);
        return context;
    }

    private static void establish(Stream client, Stream server) throws IOException {
        for (int step = 0; step < STEPS; step++) {
            boolean first = client.establish();
            if (server.establish() && first) return;
        }
        throw new AssertionError("the handshake does not end");
    }

    private byte[] pass(Stream from, Stream to, byte[] data) throws IOException {
        long source = arena.allocateFrom(JAVA_BYTE, data).address();
        MemorySegment target = arena.allocate(data.length);
        int sent = 0;
        int received = 0;
        for (int step = 0; step < STEPS && received < data.length; step++) {
            int first = Math.min(random.nextInt(40), data.length - sent);
            int second = Math.min(random.nextInt(90_000), data.length - sent - first);
            if (first + second > 0) sent += from.write(source + sent, first, source + sent + first, second);
            from.flush();
            received += to.read(target.address() + received, Math.min(cut(), data.length - received));
        }
        return target.toArray(JAVA_BYTE);
    }

    private int cut() {
        return 1 + random.nextInt(1 << random.nextInt(17));
    }

    private final class Wire implements Stream {
        private final Deque<Byte> in;
        private final Deque<Byte> out;

        Wire(Deque<Byte> in, Deque<Byte> out) {
            this.in = in;
            this.out = out;
        }

        @Override
        public int read(long address, int bytes) {
            int count = Math.min(Math.min(bytes, in.size()), cut() - 1);
            for (int i = 0; i < count; i++) Raw.ALL.set(JAVA_BYTE, address + i, in.remove());
            return count;
        }

        @Override
        public int write(long first, int firstBytes, long second, int secondBytes) {
            int count = Math.min(firstBytes, cut() - 1);
            for (int i = 0; i < count; i++) out.add(Raw.ALL.get(JAVA_BYTE, first + i));
            return count;
        }

        @Override
        public void onReady(Runnable handler) {}

        @Override
        public boolean establish() {
            return true;
        }

        @Override
        public boolean isConnected() {
            return true;
        }

        @Override
        public void awaitRoom(boolean wanted) {}

        @Override
        public void close() {}
    }
}
