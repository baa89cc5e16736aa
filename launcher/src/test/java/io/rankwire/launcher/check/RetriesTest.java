package io.rankwire.launcher.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetriesTest {
    /** The higher host of each link that was measured again. */
    private final List<Integer> retried = new ArrayList<>();

    private static Speed link(int high, double latencyUs, double megabytesPerSecond) {
        return new Speed(0, high, "tcp/eth0", latencyUs, megabytesPerSecond);
    }

    private List<Speed> confirm(List<Speed> links, UnaryOperator<Speed> network) {
        return Retries.confirm(links, link -> {
            retried.add(link.high());
            return network.apply(link);
        });
    }

    @Test
    void aLinkThatOnlyAnothersRetryMakesLookSlowIsRetriedToo() {
        List<Speed> links = confirm(
                List.of(link(1, 49, 1000), link(2, 62, 500), link(3, 50, 5)),
                link -> link(link.high(), 12, link.megabytesPerSecond()));
        assertThat(retried).containsExactly(3, 2);
        assertThat(Speed.slowAmong(links)).containsExactly(link(3, 12, 5));
    }

    @Test
    void linksThatStaySlowTakeFiveTurnsEachAndKeepTheirBestFigures() {
        List<Speed> links = List.of(link(1, 10, 1000), link(2, 10, 100), link(3, 90, 1000));
        assertThat(confirm(links, link -> link(link.high(), 99, 50))).isEqualTo(links);
        assertThat(retried).containsExactly(2, 3, 2, 3, 2, 3, 2, 3, 2, 3);
    }

    @Test
    void aLinkIsHeldToItsOwnTransport() {
        List<Speed> links = new ArrayList<>();
        for (int high = 1; high <= 9; high++) links.add(link(high, 10, 1000));
        links.add(new Speed(0, 10, "rdma/mlx5_0", 2, 12_000));
        links.add(new Speed(0, 11, "rdma/mlx5_0", 2, 1000));
        confirm(links, link -> link);
        assertThat(retried).containsOnly(11);
    }

    @Test
    void aSlowHostLeavesRetriesForOtherLinks() {
        List<Speed> links = new ArrayList<>();
        for (int low = 0; low < 64; low++) {
            for (int high = low + 1; high < 64; high++)
                links.add(new Speed(low, high, "tcp/eth0", 10, low == 0 || low == 62 ? 100 : 1000));
        }
        List<Speed> confirmed = confirm(links, link -> link.low() == 0 ? link : link(link.high(), 10, 1000));
        assertThat(Speed.slowAmong(confirmed)).hasSize(63).allMatch(link -> link.touches(0));
    }

    @Test
    void manySlowLinksDoNotKeepTheCheckRunning() {
        confirm(
                IntStream.range(1, 200)
                        .mapToObj(high -> link(high, 10, high < 100 ? 1000 : 100))
                        .toList(),
                link -> link);
        assertThat(retried).hasSize(32).doesNotHaveDuplicates();
    }
}
