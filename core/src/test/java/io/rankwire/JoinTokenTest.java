package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs inside someone else's JVM, which is this one. The default join time-out is far above a test's. Some tests set short ones, so they run alone. */
@Isolated
class JoinTokenTest {
    private static final JoinOptions LOOPBACK = JoinOptions.defaults().with("RANKWIRE_ADVERTISED_ADDRESS", "127.0.0.1");
    private static final InetAddress HERE = InetAddress.getLoopbackAddress();

    @Test
    void anAbortThrowsOnAllRanks() throws Exception {
        try (JoinToken token = Rankwire.openJoinToken(LOOPBACK)) {
            for (Future<Throwable> rank : start(token.text(), 2, world -> {
                if (world.rank() == 1) world.abort(3, "bad request");
                world.recv(Span.of(new int[1]), 1 - world.rank(), 0);
            })) {
                assertThat(rank.get()).isInstanceOf(RankwireException.class).hasMessageContaining("bad request");
            }
        }
    }

    @Test
    void closingTheTokenEndsItsJob() throws Exception {
        var joined = new CountDownLatch(2);
        List<Future<Throwable>> ranks;
        try (JoinToken token = Rankwire.openJoinToken(LOOPBACK)) {
            ranks = start(token.text(), 2, world -> {
                joined.countDown();
                world.recv(Span.of(new int[1]), 1 - world.rank(), 0);
            });
            joined.await();
        }
        for (Future<Throwable> rank : ranks) assertThat(rank.get()).hasMessageContaining("token was closed");
    }

    @Test
    void aRanksOwnTimeOutEndsTheJoinAndNamesTheMissing() {
        try (JoinToken token = Rankwire.openJoinToken(LOOPBACK)) {
            assertThatThrownBy(() -> Rankwire.join(seat(token.text(), 0, 3).with("RANKWIRE_JOIN_TIMEOUT", "2s")))
                    .hasMessageContaining("ranks 1-2 of 3 did not join within 2 s");
        }
    }

    @Test
    void theTokensTimeOutServesRanksThatHaveNone() {
        try (JoinToken token = Rankwire.openJoinToken(LOOPBACK.with("RANKWIRE_JOIN_TIMEOUT", "1s"))) {
            assertThatThrownBy(() -> Rankwire.join(seat(token.text(), 1, 2)))
                    .hasMessageContaining("rank 0 of 2 did not join within 1 s");
        }
    }

    @Test
    void aRankMayWaitLongerThanTheTokensTimeOut() throws Exception {
        try (JoinToken token = Rankwire.openJoinToken(LOOPBACK.with("RANKWIRE_JOIN_TIMEOUT", "100ms"))) {
            JoinOptions patient = JoinOptions.defaults().with("RANKWIRE_JOIN_TIMEOUT", "5m");
            Future<Throwable> early = start(patient.token(token.text(), 0, 2), Communicator::barrier);
            Thread.sleep(1_000);
            assertThat(start(patient.token(token.text(), 1, 2), Communicator::barrier)
                            .get())
                    .isNull();
            assertThat(early.get()).isNull();
        }
    }

    @Test
    void theTimeOutHoldsWhileTheCoordinatorIsSilent() throws IOException {
        try (var silent = new ServerSocket(0, 8, HERE)) {
            assertThatThrownBy(() -> Rankwire.join(seat(tokenAt(silent), 0, 2).with("RANKWIRE_JOIN_TIMEOUT", "1s")))
                    .hasMessageContaining("within 1 s");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptEndsTheJoin(boolean answered) throws Exception {
        try (var silent = new ServerSocket(0, 8, HERE);
                JoinToken token = Rankwire.openJoinToken(LOOPBACK)) {
            var join = new FutureTask<>(() -> {
                assertThatThrownBy(() -> Rankwire.join(seat(answered ? token.text() : tokenAt(silent), 0, 2)))
                        .hasMessageContaining("interrupted");
                return Thread.interrupted();
            });
            Thread thread = Thread.ofPlatform().start(join);
            Thread.sleep(500);
            thread.interrupt();
            assertThat(join.get()).as("still interrupted").isTrue();
        }
    }

    @Test
    void aSpentTokenIsRefused() throws Exception {
        try (JoinToken token = Rankwire.openJoinToken(LOOPBACK)) {
            for (Future<Throwable> rank : start(token.text(), 2, Communicator::barrier))
                assertThat(rank.get()).isNull();
            awaitRelease(token.text());
            assertThatThrownBy(() -> Rankwire.join(seat(token.text(), 0, 2))).hasMessageContaining("make a new token");
        }
    }

    @Test
    void aClosedTokenIsRefusedAndKeepsItsSecretOutOfLogs() {
        JoinToken token = Rankwire.openJoinToken(LOOPBACK);
        assertThat(token.toString()).doesNotContain(token.text().split("/", -1)[1]);
        token.close();
        token.close();
        assertThatThrownBy(() -> Rankwire.join(seat(token.text(), 0, 1))).hasMessageContaining("was closed");
    }

    @Test
    void anUnusedTokenExpiresAndAUsedOneDoesNot() throws Exception {
        Settings brief = Settings.defaults()
                .with(JobSettings.ADVERTISED_ADDRESS, "127.0.0.1")
                .with(JobSettings.TOKEN_LIFETIME, "3s");
        String used = Bootstraps.newToken(brief);
        Future<Throwable> early = start(seat(used, 0, 2), Communicator::barrier);
        String unused = Bootstraps.newToken(brief);
        awaitRelease(unused);
        assertThatThrownBy(() -> Rankwire.join(seat(unused, 0, 1))).hasMessageContaining("expired");
        assertThat(start(seat(used, 1, 2), Communicator::barrier).get()).isNull();
        assertThat(early.get()).isNull();
    }

    private static void awaitRelease(String token) throws InterruptedException {
        int port = Integer.parseInt(token.split("/", -1)[2]);
        for (int attempt = 0; attempt < 600; attempt++) {
            if (catchThrowable(() -> new Socket(HERE, port).close()) != null) return;
            Thread.sleep(50);
        }
        throw new AssertionError("the token still holds its port");
    }

    private static String tokenAt(ServerSocket server) {
        return "rw1/" + "00".repeat(32) + "/" + server.getLocalPort() + "/" + HERE.getHostAddress();
    }

    private static JoinOptions seat(String token, int rank, int size) {
        return JoinOptions.defaults().token(token, rank, size);
    }

    private static List<Future<Throwable>> start(String token, int size, Consumer<Communicator> body) {
        return IntStream.range(0, size)
                .mapToObj(rank -> start(seat(token, rank, size), body))
                .toList();
    }

    /** Gives what the rank threw, or null. */
    private static Future<Throwable> start(JoinOptions options, Consumer<Communicator> body) {
        var task = new FutureTask<>(() -> catchThrowable(() -> {
            try (Job job = Rankwire.join(options)) {
                body.accept(job.world());
            }
        }));
        Thread.ofPlatform().daemon().start(task);
        return task;
    }
}
