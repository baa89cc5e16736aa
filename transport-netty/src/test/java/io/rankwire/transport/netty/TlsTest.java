package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.transport.netty.socket.EpollSockets;
import io.rankwire.transport.netty.socket.NioSockets;
import io.rankwire.transport.netty.socket.Tls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends TcpContract {
    TlsTest() {
        super(EpollSockets.obstacle().isEmpty(), true);
    }

    @ParameterizedTest
    @CsvSource({"true, ACCEPTED", "false, dropped"})
    void notEvenTheSecretGetsALaneWithoutTls(boolean encrypted, String expected) throws Exception {
        connect(2);
        byte[] secret = ranks.get(0).secret();
        var outcome = new AtomicReference<String>();
        try (var sockets = new NioSockets(Duration.ofSeconds(30), () -> {})) {
            var opening = new Opening(
                    sockets.dial(null, new InetSocketAddress(InetAddress.getLoopbackAddress(), portOfRankOne())),
                    encrypted ? Tls.ofJdk(secret) : null,
                    secret,
                    Arena.ofAuto().allocate(Handshake.HELLO_BYTES));
            until("an answer", () -> {
                try {
                    Handshake handshake = opening.announce();
                    var verdict = handshake == null ? null : handshake.awaitVerdict(new Handshake.Hello(0, 1, 0));
                    if (verdict != null) outcome.set(verdict.name());
                } catch (IOException e) {
                    outcome.set("dropped");
                }
                return outcome.get() != null;
            });
            opening.stream().close();
        }
        assertThat(outcome).hasValue(expected);
    }
}
