package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two ranks at a coordinator, of which rank 1 reaches it through a relay. */
@Isolated // A rank has 3 s to resume its link.
class UplinkTest {
    private HostedToken hosted;
    private Relay relay;
    private Bootstrap first;
    private Bootstrap second;

    private void join(boolean tls) throws IOException {
        Settings settings = Settings.defaults()
                .with(JobSettings.ADVERTISED_ADDRESS, "127.0.0.1")
                .with(TransportSettings.TLS, Boolean.toString(tls));
        hosted = HostedToken.open(settings);
        Token token = hosted.token();
        relay = new Relay(token.port());
        first = Bootstraps.connect(settings, token.text(), 0, 2);
        second = Bootstraps.connect(settings, new Token(token.secret(), relay.port(), token.hosts()).text(), 1, 2);
    }

    @AfterEach
    void close() throws IOException {
        hosted.close();
        relay.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resetsLoseAndDoubleNoFrame(boolean tls) throws Exception {
        join(tls);
        Heard heard = Heard.by(first);
        try (var threads = Executors.newCachedThreadPool()) {
            for (byte round = 0; round < 20; round++) {
                byte[] own = {round};
                Future<List<byte[]>> other = threads.submit(() -> second.exchange(own));
                relay.reset();
                assertThat(first.exchange(own)).containsExactly(own, own);
                assertThat(other.get()).containsExactly(own, own);
            }
        }
        relay.reset();
        second.close(new byte[] {2});
        assertThat(heard.next()).isEqualTo("1 left 2");
    }

    @Test
    void aRankThatWasGivenUpIsToldSoWhenItComesBack() throws Exception {
        join(false);
        relay.hold();
        relay.reset();
        assertThat(Heard.by(first).next()).isEqualTo("died 1");
        relay.release();
        assertThat(Heard.by(second).next()).startsWith("ended: rank 1 lost its connection");
    }

    @Test
    void aRankThatCannotSayThatItLivesTakesNoFurtherPart() throws Exception {
        join(false);
        relay.close();
        assertThat(Heard.by(second).next()).startsWith("ended: rank 1 lost its connection");
        assertThat(Heard.by(first).next()).isEqualTo("died 1");
    }

    @Test
    void anEventIsDeliveredOnceTheHeapHasRoom() throws Exception {
        join(false);
        var attempts = new AtomicInteger();
        var heard = new Heard() {
            @Override
            public void closed(int rank, byte[] note, byte[] decisions) {
                if (attempts.incrementAndGet() < 3) throw new OutOfMemoryError();
                super.closed(rank, note, decisions);
            }
        };
        first.listen(heard);
        second.close(new byte[] {2});
        assertThat(heard.next()).isEqualTo("1 left 2");
    }

    @Test
    void anyOtherErrorInTheReaderFailsItsRank() throws Exception {
        join(false);
        var heard = new Heard() {
            @Override
            public void closed(int rank, byte[] note, byte[] decisions) {
                throw new StackOverflowError("deep");
            }
        };
        first.listen(heard);
        second.close(new byte[0]);
        assertThat(heard.next()).isEqualTo("failed: java.lang.StackOverflowError: deep");
    }
}
