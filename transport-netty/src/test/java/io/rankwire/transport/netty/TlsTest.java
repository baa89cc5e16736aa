package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.transport.netty.socket.EpollSockets;
import io.rankwire.transport.netty.socket.NioSockets;
import io.rankwire.transport.netty.socket.Tls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends TcpContract {
    TlsTest() {
        super(EpollSockets.obstacle().isEmpty(), true);
    }

    @ParameterizedTest
    @CsvSource({"true, 0, ACCEPTED", "false, 0, dropped", "true, 1, dropped"})
    void notEvenTheSecretGetsALaneWithoutTlsOrForAnotherProcess(boolean encrypted, int otherProcess, String expected)
            throws Exception {
        connect(2);
        byte[] secret = ranks.get(0).secret();
        var hello = new Handshake.Hello(0, 1, 0, incarnationOf(0) ^ incarnationOf(1) ^ otherProcess, 1, 0);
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
                    var answer = handshake == null ? null : handshake.awaitAnswer(() -> hello);
                    if (answer != null) outcome.set(answer.verdict().name());
                } catch (IOException e) {
                    outcome.set("dropped");
                }
                return outcome.get() != null;
            });
            opening.stream().close();
        }
        assertThat(outcome).hasValue(expected);
    }

    private int incarnationOf(int rank) {
        byte[] address = ranks.get(rank).transport.address();
        return ByteBuffer.wrap(address).getInt(address.length - Integer.BYTES);
    }
}
