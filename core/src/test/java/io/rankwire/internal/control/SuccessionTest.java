package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rank 2 of a job whose coordinator goes, with bare listeners for that and for rank 1's standby. */
@Timeout(30)
class SuccessionTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final Settings settings = Settings.defaults();
    private final byte[] secret = Secrets.random();

    @ParameterizedTest
    @EnumSource(names = {"ABORT", "CLOSED"})
    void aLastWordThatWentDownWithTheCoordinatorReachesItsSuccessor(Kind kind) throws Exception {
        var atFirst = new CompletableFuture<Link>();
        var atSuccessor = new CompletableFuture<Link>();
        try (Listener successor = listen(atSuccessor)) {
            Uplink uplink;
            try (Listener first = listen(atFirst)) {
                uplink = rankTwo(first, successor);
                atFirst.get();
            }
            try {
                atFirst.get().close();
                uplink.send(Frame.of(kind, 2, 3));
                Daemons.start("reader", uplink::receive);
                try (Link link = atSuccessor.get()) {
                    link.giveUpAfter(10_000);
                    assertThat(link.receive()).extracting(Frame::kind).isEqualTo(Kind.HELLO);
                    assertThat(link.receive())
                            .extracting(Frame::kind, Frame::value)
                            .containsExactly(kind, 3);
                    uplink.close();
                }
            } finally {
                uplink.close();
            }
        }
    }

    private Listener listen(CompletableFuture<Link> caller) throws IOException {
        var listener = new Listener(
                LOOPBACK, settings.get(JobSettings.PORT_RANGE), secret, settings.get(TransportSettings.TLS));
        listener.start(link -> {
            if (!caller.complete(link)) link.close();
        });
        return listener;
    }

    private Uplink rankTwo(Listener first, Listener successor) throws IOException {
        var encryption = settings.get(TransportSettings.TLS);
        var uplink = new Uplink(
                Link.dial(new InetSocketAddress(LOOPBACK, first.port()), secret, encryption, 10_000),
                new Seat(2, 3, "host", true, Seat.Origin.RANK_ZERO),
                new Inbox(),
                Duration.ofSeconds(10),
                encryption);
        byte[] entry = ByteBuffer.allocate(Character.BYTES + LOOPBACK.getAddress().length)
                .putChar((char) successor.port())
                .put(LOOPBACK.getAddress())
                .array();
        uplink.standBy(settings).meet(List.of(new byte[0], entry, new byte[0]));
        return uplink;
    }
}
