package io.rankwire.system.network;

import static io.rankwire.system.network.LoopbackTest.TOUR;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The network transports between test hosts, all of which have the same address on a decoy interface. */
@Tag("testbed")
class HostsTest {
    @ParameterizedTest
    @CsvSource({"--transports=all, tcp", "--tls, tcp", "--no-tls --transports=^tcp, aeron"})
    void theTourMixesSharedMemoryAndTheNetwork(String option, String transport) {
        Result result = Command.jrun("-H", "node1:2,node2:2,node3", "--verbose")
                .args(option.split(" ", -1))
                .args(TOUR)
                .onHosts(3)
                .run();
        assertThat(result.succeeded().out()).contains("tour ok");
        assertThat(result.err()).contains("shm", transport, "eth0").doesNotContain("docker0");
    }

    @Test
    void aeronDeliversThroughLoss() {
        Result result = onTwoHosts("aeron", "sizes")
                .inScript("\"$@\" && nft list table inet loss")
                .onHosts(2)
                .env("HOSTS_UDP_LOSS", 5)
                .run();
        assertThat(result.succeeded().lines()).containsSequence("right", "right");
        assertThat(result.out()).as("dropped datagrams").containsPattern("packets \\d{3,}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void longMessagesStripeOverLinksOfLikeSpeed(String transport) {
        assertThat(mebibytesByLink(transport, 10_000, "all")).hasSize(2).allMatch(sent -> sent >= 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void aMuchFasterLinkTakesAll(String transport) {
        assertThat(mebibytesByLink(transport, 100_000, "all"))
                .satisfiesExactly(
                        slow -> assertThat(slow).isZero(),
                        fast -> assertThat(fast).isGreaterThan(60));
    }

    @Test
    void theUserMayRuleTheFasterLinkOut() {
        assertThat(mebibytesByLink("tcp", 100_000, "^ib*"))
                .satisfiesExactly(
                        slow -> assertThat(slow).isGreaterThan(60),
                        fast -> assertThat(fast).isZero());
    }

    @Test
    void aeronKeepsOutOfASmallSharedMemoryAndLeavesNoFile(@TempDir Path temporary) {
        Result result = Command.jrun("-n", "16", "--transports", "aeron", "-Djava.io.tmpdir=" + temporary)
                .program(Traffic.class, "all-to-all")
                .onHosts(1)
                .env("HOSTS_SHM_SIZE", "64m")
                .run();
        assertThat(result.succeeded().lines()).hasSize(16).containsOnly("right");
        assertThat(temporary).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void aCutLinkFailsBothEnds(String transport) {
        Result result = onTwoHosts(transport, "cut")
                .onHosts(2)
                .env("HOSTS_SECOND_LINK", 10_000)
                .env("RANKWIRE_NET_DEVICES", "ib0")
                .env("RANKWIRE_HOST_TIMEOUT", "5s")
                .run();
        assertThat(result.succeeded().lines()).hasSize(2).allMatch(line -> line.contains("is cut off (" + transport));
    }

    @Test
    @Timeout(240)
    void aPausedRankIsNotADeadOne() {
        try (Running tcp = startPause("tcp");
                Running aeron = startPause("aeron")) {
            for (Running job : List.of(tcp, aeron)) {
                job.await(
                        "the end of the pauses",
                        Duration.ofSeconds(200),
                        () -> !job.handle().isAlive());
                Result result = job.finish().succeeded();
                assertThat(result.lines()).containsExactly("right", "right");
                assertThat(result.err()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void anIdleRankSleeps(String transport) {
        Result result = onTwoHosts(transport, "idle").onHosts(2).run();
        assertThat(Double.parseDouble(result.succeeded().out())).isBetween(0.0, 0.02);
    }

    private static Running startPause(String transport) {
        return onTwoHosts(transport, "pause")
                .onHosts(2)
                .env("RANKWIRE_HOST_TIMEOUT", "6s")
                .start();
    }

    private static List<Integer> mebibytesByLink(String transport, int secondLinkMegabits, String devices) {
        Result result = onTwoHosts(transport, "links")
                .onHosts(2)
                .env("HOSTS_SECOND_LINK", secondLinkMegabits)
                .env("RANKWIRE_NET_DEVICES", devices)
                .run();
        return result.succeeded().lines().stream().map(Integer::valueOf).toList();
    }

    private static Command onTwoHosts(String transport, String program) {
        return Command.jrun("-H", "node1,node2", "--transports", transport).program(Traffic.class, program);
    }
}
