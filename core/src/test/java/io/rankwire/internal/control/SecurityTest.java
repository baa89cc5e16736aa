package io.rankwire.internal.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecurityTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final byte[] secret = Secrets.random();
    private final BlockingQueue<Link> accepted = new LinkedBlockingQueue<>();

    @Test
    void aProofIsTheHmacOfRfc4231() {
        byte[] proof = Secrets.proof("Jefe".getBytes(UTF_8), "what do ya want ", "for nothing?".getBytes(UTF_8));
        assertThat(HexFormat.of().formatHex(proof))
                .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }

    @ParameterizedTest
    @CsvSource({
        "NEVER, NEVER, false",
        "BETWEEN_MACHINES, BETWEEN_MACHINES, false",
        "ALWAYS, NEVER, true",
        "NEVER, ALWAYS, true"
    })
    void loopbackIsEncryptedIfEitherEndInsists(Encryption server, Encryption client, boolean hidden) throws Exception {
        try (Listener listener = listen(server);
                Relay relay = new Relay(listener.port());
                Link link = dial(relay.port(), secret, client);
                Link other = accepted.take()) {
            link.send(Frame.of(Frame.Kind.PUT, 3, 0, "the payload"));
            assertThat(other.receive().text()).isEqualTo("the payload");
            assertThat(relay.seen().contains("the payload")).isEqualTo(!hidden);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWishForTlsCannotBeStruckOutOnTheWay(boolean servers) throws Exception {
        try (Listener listener = listen(servers ? Encryption.ALWAYS : Encryption.NEVER);
                Relay relay = new Relay(listener.port())) {
            if (servers) relay.zeroFromServerAt = 5;
            else relay.zeroFromClientAt = 0;
            assertThatThrownBy(() -> dial(relay.port(), secret, servers ? Encryption.NEVER : Encryption.ALWAYS))
                    .isInstanceOf(Handshake.Rejected.class);
            assertThat(accepted).isEmpty();
        }
    }

    @Test
    void aWrongSecretGetsNoLink() throws IOException {
        try (Listener listener = listen(Encryption.NEVER)) {
            assertThatThrownBy(() -> dial(listener.port(), Secrets.random(), Encryption.NEVER))
                    .hasMessageContaining("another secret");
            assertThat(accepted).isEmpty();
        }
    }

    @Test
    void silentConnectionsAreCappedAndKeepNoRankOut() throws Exception {
        List<Socket> silent = new ArrayList<>();
        try (Listener listener = listen(Encryption.NEVER)) {
            for (int i = 0; i <= Listener.MAX_UNPROVED; i++) silent.add(new Socket(LOOPBACK, listener.port()));
            silent.getFirst().setSoTimeout(30_000);
            assertThat(silent.getFirst().getInputStream().readAllBytes())
                    .as("dropped, after a greeting at most")
                    .hasSizeLessThan(64);
            dial(listener.port(), secret, Encryption.NEVER).close();
            accepted.take().close();
        } finally {
            for (Socket socket : silent) socket.close();
        }
    }

    @Test
    void tlsAloneRefusesAnotherJobsCertificate() throws Exception {
        try (var server = new ServerSocket(0, 1, LOOPBACK);
                var client = new Socket(LOOPBACK, server.getLocalPort());
                var served = server.accept()) {
            var serving = new FutureTask<>(() -> JobTls.wrap(served, JobTls.context(secret), false));
            Daemons.start("server", serving);
            assertThatThrownBy(() -> JobTls.wrap(client, JobTls.context(Secrets.random()), true))
                    .isInstanceOf(SSLException.class);
            assertThatThrownBy(serving::get).hasCauseInstanceOf(IOException.class);
        }
    }

    private Listener listen(Encryption tls) throws IOException {
        var listener = new Listener(LOOPBACK, PortRange.ANY, secret, tls);
        listener.start(accepted::add);
        return listener;
    }

    private static Link dial(int port, byte[] key, Encryption tls) throws IOException {
        return Link.dial(new InetSocketAddress(LOOPBACK, port), key, tls, 30_000);
    }
}
