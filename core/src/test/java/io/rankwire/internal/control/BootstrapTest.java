package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.RankFailedException;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        assertThatThrownBy(() -> Bootstraps.connect(meeting)).hasMessageContaining("RANKWIRE_SIZE");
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
