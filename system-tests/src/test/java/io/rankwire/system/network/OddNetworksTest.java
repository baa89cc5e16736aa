package io.rankwire.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Test hosts whose networks are not what they seem, or not the usual kind. */
@Tag("testbed")
class OddNetworksTest {
    private static final String QUICK = "-XX:TieredStopAtLevel=1";

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void aFirewalledRailIsDroppedBetweenItsHostsWithOneWarning(String transport) {
        Result result = allToAll("node1:2,node2:2,node3", "shm," + transport)
                .inScript(firewall("iifname ib0 ip saddr 203.0.113.1 drop"))
                .onHosts(3)
                .env("HOSTS_SECOND_LINK", 100_000)
                .run();
        assertThat(result.succeeded().lines()).hasSize(5).containsOnly("right");
        assertThat(result.err())
                .contains("rank 0 on node1: shm to 1; T/eth0 to 2-3; T/ib0 to 4".replace("T", transport))
                .contains("rank 3 on node2: T/eth0 to 0-1; shm to 2; T/ib0 to 4".replace("T", transport))
                .containsOnlyOnce("gets no answer");
    }

    @Test
    void withTcpFirewalledAeronTakesOver() {
        Result result = allToAll("node1,node2", "tcp,aeron")
                .inScript(firewall("tcp dport 7000-7009 reject with tcp reset"))
                .onHosts(2)
                .env("RANKWIRE_PORT_RANGE", "7000-7009")
                .run();
        assertThat(result.succeeded().lines()).containsExactly("right", "right");
        assertThat(result.err())
                .contains("aeron/eth0 to 1")
                .containsOnlyOnce("tcp: rank 0 gets no answer from rank 1 at 192.0.2.2");
    }

    @Test
    void withNoPathThatAnswersTheJoinFailsAndNamesThem() {
        Result result = allToAll("node1,node2", "aeron")
                .inScript(firewall("meta l4proto udp drop"))
                .onHosts(2)
                .env("RANKWIRE_HOST_TIMEOUT", "3s")
                .run();
        assertThat(result.exitedWith(1).err()).contains("no lane in common", "no answer at 192.0.2.1 or 192.0.2.2");
    }

    @ParameterizedTest
    @CsvSource({"ipv6, tcp, eth0", "ipv6, aeron, eth0", "routed, tcp, lo", "routed, aeron, lo"})
    void hostsNeedNoIpv4AddressOnTheirLinks(String addresses, String transport, String device) {
        Result result = allToAll("node1,node2", transport)
                .onHosts(2)
                .env("HOSTS_ADDRESSES", addresses)
                .run();
        assertThat(result.succeeded().lines()).containsExactly("right", "right");
        assertThat(result.err()).contains(transport + "/" + device + " to 1").doesNotContain("WARNING");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ipv6", "routed"})
    void norDoRanksThatMeetAtACoordinator(String addresses) {
        Result result = Pods.on(Command.of().java(Traffic.class, "all-to-all"), 1, 2)
                .onHosts(2)
                .env("HOSTS_ADDRESSES", addresses)
                .run();
        assertThat(result.succeeded().lines()).containsExactly("right", "right");
    }

    @Test
    void ranksOfAHostWithoutSharedMemorySayWhyOnce() {
        Result result = Command.jrun("-n", "3", "--verbose", "-x", "RANKWIRE_SHM_DIR=/dev/shm", QUICK)
                .program(Traffic.class, "all-to-all")
                .onHosts(1)
                .env("HOSTS_SHM_SIZE", "64k")
                .run();
        assertThat(result.succeeded().lines()).hasSize(3).containsOnly("right");
        assertThat(result.err())
                .contains("tcp/lo to 1-2")
                .containsOnlyOnce("since it has no shared memory")
                .contains("No space left on device");
    }

    private static Command allToAll(String hosts, String transports) {
        return Command.jrun("-H", hosts, "--transports", transports, "--verbose", QUICK)
                .program(Traffic.class, "all-to-all");
    }

    /** On what comes into node2. */
    private static String firewall(String rule) {
        return "ip netns exec node2 nft 'add table inet wall; add chain inet wall in { type filter hook input priority 0; };"
                + " add rule inet wall in " + rule + "' && exec \"$@\"";
    }
}
