package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Lobby.Word;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The coordinator of a rank 0 that was started again while its job went on. */
class RestartedCoordinatorTest {
    private static final Frame LOOK = Word.LOOK.frame(new byte[Integer.BYTES]);

    private final byte[] secret = Secrets.random();

    @Test
    void itOutlivesAnEarlierReplacementThatLooksAndDies() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        var listener = new Listener(loopback, PortRange.ANY, secret, Encryption.NEVER);
        Coordinator coordinator = Coordinator.open(Settings.defaults(), listener, 4);
        var address = new InetSocketAddress(loopback, listener.port());
        try {
            try (Link replacement = Link.dial(address, secret, Encryption.NEVER, 0)) {
                for (Frame frame : List.of(Frame.of(Kind.ADMITTED, -1, 0), LOOK)) replacement.send(frame);
                assertThat(Word.of(replacement.receive())).isEqualTo(Word.GUESTS);
            }
            // Nothing tells that the coordinator has seen the end of that link.
            Daemons.sleep(300);
            assertThat(coordinator.hasFinished()).isFalse();
            try (Link survivor = Link.dial(address, secret, Encryption.NEVER, 0)) {
                survivor.send(LOOK);
                assertThat(Word.of(survivor.receive())).isEqualTo(Word.GUESTS);
            }
        } finally {
            coordinator.close("the test is over");
        }
    }

    @Test
    void aRankCallsAgainIfRankZeroDiesBeforeItAnswers() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        var dying = new Listener(loopback, PortRange.ANY, secret, Encryption.NEVER);
        dying.start(link -> {
            link.receive();
            dying.close();
            link.close();
        });
        var restarted =
                new Listener(List.of(loopback), PortRange.ANY, secret, Handshake.Guests.NONE, Encryption.NEVER, true);
        Coordinator coordinator = Coordinator.open(Settings.defaults(), restarted, 2);
        try {
            var links = new ArrayDeque<Link>();
            for (Listener listener : List.of(dying, restarted))
                links.add(Link.dial(new InetSocketAddress(loopback, listener.port()), secret, Encryption.NEVER, 0));
            var seat = new Seat(1, 2, "here", true, Seat.Origin.RANK_ZERO);
            CoordinatorClient client = CoordinatorClient.takeSeatAtRankZero(
                    links::remove, seat, Settings.defaults(), restarted.localToken(), System.nanoTime());
            assertThat(coordinator.absence(1)).isNull();
            client.hangUp();
            client.awaitReader(20_000);
        } finally {
            coordinator.dismiss();
        }
    }
}
