package io.rankwire.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import io.rankwire.system.launcher.Probe;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions, against the default host time-out of 30 s. TCP retransmits after 25 s, and then not before 51 s. */
@Tag("testbed")
class OutageTest {
    private static final String DROP = """
            nft 'add table inet cut; add chain inet cut in { type filter hook input priority 0; }
              add chain inet cut out { type filter hook output priority 0; }
              add rule inet cut in iifname eth0 drop; add rule inet cut out oifname eth0 drop'
            """;
    private static final String SILENT = DROP + "sleep 28; nft delete table inet cut";
    private static final String UNPLUGGED = "ip link set eth0 down; sleep 28; ip link set eth0 up";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPartitionShorterThanTheHostTimeOutEndsNoJob(boolean unplugged) {
        String outage = unplugged ? UNPLUGGED : SILENT;
        Command pods = Pods.on(Command.of().java(Outage.class, outage), 1, 2, 2, 2);
        try (Running tcp = launch("tcp", outage);
                Running aeron = launch("aeron", outage);
                Running nio = pods.env("JDK_JAVA_OPTIONS", "-Dio.netty.transport.noNative=true")
                        .onHosts(2)
                        .start()) {
            for (Running job : List.of(tcp, aeron, nio)) {
                Result result = job.finish().succeeded();
                assertThat(result.lines()).containsExactlyInAnyOrder("cut", "right", "right", "right", "right");
                assertThat(result.err()).doesNotContain("rankwire:", "jrun:");
            }
        }
    }

    /** The coordinator has a frame in flight to rank 2 meanwhile, which stops its keep-alives. */
    @Test
    void aLastingPartitionMakesRanksUnreachableAndNotDead() {
        Command java = Command.of().java(Probe.class, "listen").inScript("""
                        "$@" >/run/out$RANKWIRE_RANK & rank=$!
                        for _ in {1..600}; do grep -q ready /run/out$RANKWIRE_RANK && break; sleep 0.1; done
                        case $RANKWIRE_RANK in
                          1) for _ in {1..600}; do [[ -e /run/cut ]] && break; sleep 0.1; done; kill -KILL $rank ;;
                          2) sleep 1; %s touch /run/cut
                             for _ in {1..600}; do grep -q "rank 1" /run/out2 && break; sleep 0.1; done; kill $rank ;;
                        esac
                        wait $rank; sed "s/^/$RANKWIRE_RANK: /" /run/out$RANKWIRE_RANK
                        """.formatted(DROP));
        Result result = Pods.on(java, 1, 1, 2)
                .env("RANKWIRE_HOST_TIMEOUT", "4s")
                .onHosts(2)
                .run();
        assertThat(result.succeeded().out())
                .contains(
                        "0: died 1", "0: rank 2 is unreachable", "2: rank 0 is unreachable", "2: rank 1 is unreachable")
                .doesNotContain("died 2", "2: died");
    }

    private static Running launch(String transport, String outage) {
        return Command.jrun("-H", "node1,node2:3", "--transports", transport)
                .program(Outage.class, outage)
                .onHosts(2)
                .start();
    }
}
