package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.RankFailedException;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated
class BootstrapTest {
    private static final Settings LOOPBACK = Settings.defaults().with(JobSettings.ADVERTISED_ADDRESS, "127.0.0.1");

    private static List<? extends Bootstrap> job(String kind, int size) {
        if (kind.equals("threads")) return ThreadBootstrap.group(size, (_, _) -> {});
        String token = Bootstraps.newToken(LOOPBACK);
        return IntStream.range(0, size)
                .mapToObj(rank -> Bootstraps.connect(LOOPBACK, token, rank, size))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"threads", "token"})
    void everyExchangeArrivesThoughRanksCloseAtOnce(String kind) throws Exception {
        List<Callable<Boolean>> ranks = job(kind, 7).stream()
                .<Callable<Boolean>>map(rank -> () -> {
                    for (int round = 0; round < 20; round++) {
                        List<byte[]> all = rank.exchange(new byte[] {(byte) rank.rank(), (byte) round});
                        for (int peer = 0; peer < 7; peer++)
                            assertThat(all.get(peer)).containsExactly(peer, round);
                    }
                    rank.close(new byte[0]);
                    return rank.singleMachine();
                })
                .toList();
        try (var threads = Executors.newCachedThreadPool()) {
            for (var result : threads.invokeAll(ranks)) assertThat(result.get()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"threads", "token"})
    void aLateListenerHearsOfACloseWithItsNote(String kind) throws InterruptedException {
        List<? extends Bootstrap> job = job(kind, 2);
        job.get(1).close(new byte[] {3});
        assertThat(Heard.by(job.get(0)).next()).isEqualTo("1 left 3");
        job.get(0).close(new byte[0]);
    }

    @ParameterizedTest
    @ValueSource(strings = {"threads", "token"})
    void allRanksGetAClosingRanksDecisions(String kind) throws InterruptedException {
        List<? extends Bootstrap> job = job(kind, 5);
        job.getLast().close(new byte[] {3}, new byte[] {7, 0, 9, 0});
        for (Bootstrap rank : job.subList(0, 4)) {
            var heard = new LinkedBlockingQueue<byte[]>();
            rank.listen(new Heard() {
                @Override
                public void closed(int other, byte[] note, byte[] decisions) {
                    heard.add(decisions);
                }
            });
            assertThat(heard.take()).containsExactly(7, 0, 9, 0);
            rank.close(new byte[0]);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCoordinatorHasNoThreadForEachRank(boolean tls) throws Exception {
        int size = 100;
        Settings settings = LOOPBACK.with(TransportSettings.TLS, Boolean.toString(tls));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        String token = Bootstraps.newToken(settings);
        List<Bootstrap> job = IntStream.range(0, size)
                .mapToObj(rank -> Bootstraps.connect(settings, token, rank, size))
                .toList();
        // The table takes many reads and writes, as random bytes do not deflate.
        List<Callable<byte[]>> ranks = job.stream()
                .<Callable<byte[]>>map(
                        rank -> () -> rank.exchange(noise(rank.rank())).get(7))
                .toList();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var result : threads.invokeAll(ranks)) assertThat(result.get()).isEqualTo(noise(7));
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(
                        thread -> !before.contains(thread) && thread.getName().startsWith("rankwire-"))
                .filteredOn(thread -> !thread.getName().equals("rankwire-events"))
                .hasSizeLessThan(10);

        Heard heard = Heard.by(job.getFirst());
        for (int rank = 1; rank < size; rank++) job.get(rank).close(new byte[] {(byte) (rank % 4)});
        for (int rank = 1; rank < size; rank++)
            assertThat(heard.next()).isEqualTo(rank + " left " + (rank % 4 == 0 ? "nothing" : rank % 4));
        job.getFirst().close(new byte[0]);
    }

    @Test
    void aRankThatReadsNothingHoldsUpNoOther() throws Exception {
        String text = Bootstraps.newToken(LOOPBACK);
        Token token = Token.parse(text);
        var address = new InetSocketAddress(LaunchedRank.agentAddress(), token.port());
        try (Link stopped = Link.dial(address, token.secret(), Encryption.NEVER, 0)) {
            byte[] large = new byte[16 << 20];
            new Random(1).nextBytes(large);
            stopped.send(Frame.of(Frame.Kind.HELLO, 0, 2, "1\nprocess\nhost"));
            stopped.send(new Frame(Frame.Kind.PUT, 0, 0, large));
            Bootstrap other = Bootstraps.connect(LOOPBACK, text, 1, 2);
            assertThat(other.exchange(new byte[0]).getFirst()).isEqualTo(large);
            other.close(new byte[0]);

            assertThat(stopped.receive().kind()).isEqualTo(Frame.Kind.WELCOME);
            assertThat(Rendezvous.contributions(stopped.receive()).getFirst()).isEqualTo(large);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NEVER", "ALWAYS"})
    void aLinkThatEndsInGoodOrderIsADeath(Encryption encryption) throws Exception {
        String text = Bootstraps.newToken(LOOPBACK);
        Token token = Token.parse(text);
        Bootstrap other = Bootstraps.connect(LOOPBACK, text, 1, 2);
        var address = new InetSocketAddress(LaunchedRank.agentAddress(), token.port());
        try (Link dying = Link.dial(address, token.secret(), encryption, 0)) {
            dying.send(Frame.of(Frame.Kind.HELLO, 0, 2, "1\nprocess\nhost"));
            assertThat(dying.receive().kind()).isEqualTo(Frame.Kind.WELCOME);
        }
        assertThat(Heard.by(other).next()).isEqualTo("died 0");
        other.close(new byte[0]);
    }

    private static byte[] noise(int seed) {
        byte[] bytes = new byte[1_000];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    @Test
    void aDeathFailsAnExchange() {
        List<ThreadBootstrap> job = ThreadBootstrap.group(3, (_, _) -> {});
        job.get(2).die("it threw");
        assertThatThrownBy(() -> job.get(0).exchange(new byte[0]))
                .isInstanceOfSatisfying(
                        RankFailedException.class, e -> assertThat(e.ranks()).containsExactly(2))
                .hasMessageContaining("it threw");
    }

    @Test
    void ranksThatDisagreeOnTheSizeAreRefused() {
        String token = Bootstraps.newToken(LOOPBACK);
        Bootstraps.connect(LOOPBACK, token, 0, 2).close(new byte[0]);
        assertThatThrownBy(() -> Bootstraps.connect(LOOPBACK, token, 1, 3).exchange(new byte[0]))
                .hasMessageContaining("expects 3 ranks, but the job has 2");
        Bootstraps.connect(LOOPBACK, token, 1, 2).close(new byte[0]);
    }

    @Test
    void mistakesNameTheirRemedy() {
        Settings meeting = LOOPBACK.with(JobSettings.COORDINATOR, "127.0.0.1:7000");
        assertThatThrownBy(() -> Bootstraps.connect(meeting.with(JobSettings.RANK, "1")))
                .hasMessageContaining("RANKWIRE_SIZE");
        assertThatThrownBy(() -> Bootstraps.connect(meeting.with(JobSettings.SIZE, "2")))
                .hasMessageContaining("RANKWIRE_RANK");
        Settings seated = meeting.with(JobSettings.SIZE, "2").with(JobSettings.RANK, "1");
        assertThatThrownBy(() -> Bootstraps.connect(seated)).hasMessageContaining("RANKWIRE_SECRET");
        assertThatThrownBy(() -> Bootstraps.connect(seated.with(JobSettings.SECRET, "short")))
                .hasMessageContaining("16");
        assertThatThrownBy(() -> Bootstraps.connect(seated.with(JobSettings.RANK, "2")))
                .hasMessageContaining("rank 2 is not in");
        assertThatThrownBy(() -> Bootstraps.connect(LOOPBACK, "rw1/00/1/x", 0, 1))
                .hasMessageContaining("not a join token");
    }
}
