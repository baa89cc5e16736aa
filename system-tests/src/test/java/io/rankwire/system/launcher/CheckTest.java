package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** {@code jrun check} among test hosts with planted faults. Those hosts share this machine's cores, so beside another test a sound link does become slow. */
@Isolated
@Tag("testbed")
class CheckTest {
    @Test
    void aSoundPairPasses() {
        assertThat(jrun("check", "-H", "node1,node2")
                        .onHosts(2)
                        .run()
                        .succeeded()
                        .out())
                .containsPattern("node2 +25\\S* +\\d+ .* shm tcp\n")
                .containsPattern("node1 +node2 +tcp/eth0 +[\\d.]+ +\\d+\n")
                .endsWith("No problems found.\n");
    }

    @Test
    void findsASlowLinkAMissingJdkAndAHostBehindAFirewall(@TempDir Path folder) {
        String faults = """
                set -e
                ssh node2 'tc qdisc add dev eth0 root handle 1: htb &&
                  tc class add dev eth0 parent 1: classid 1:1 htb rate 20mbit &&
                  tc filter add dev eth0 parent 1: u32 match ip dst 192.0.2.3 flowid 1:1'
                ssh node4 "for jdk in '$JAVA_HOME' /usr/lib/jvm; do mount -t tmpfs none \\$jdk; done"
                ssh node5 'nft "add table inet wall; add chain inet wall in { type filter hook input priority 0; };
                  add rule inet wall in iifname eth0 tcp dport != 22 tcp flags == syn drop"'
                "$@"
                """;
        Path page = folder.resolve("check.html");
        Result result = jrun("check", "-H", "node[1-5]", "--html", page.toString())
                .inScript(faults)
                .onHosts(5)
                .run();
        assertThat(result.exitedWith(1).out())
                .contains("node4 cannot run a rank", "Remedy: install JDK 25 or later on node4")
                .contains("node1, node2, node3 cannot reach node5 by eth0 to 192.0.2.5")
                .contains("the link between node2 and node3 is slow", "3 problems:");
        assertThat(page).content().contains("class='slow'", "class='dead'", "<th>node5");
    }

    @Test
    void findsAFirewalledRailAndMeasuresTheOther() {
        String fault = """
                ssh node2 'nft "add table inet wall; add chain inet wall in { type filter hook input priority 0; };
                  add rule inet wall in iifname ib0 drop"' && "$@"
                """;
        Result result = jrun("check", "-H", "node1,node2")
                .inScript(fault)
                .onHosts(2)
                .env("HOSTS_SECOND_LINK", 100_000)
                .run();
        assertThat(result.exitedWith(1).out())
                .contains("node1 cannot reach node2 by ib0 to 203.0.113.2", "RANKWIRE_NET_DEVICES=^ib0")
                .containsPattern("node1 +node2 +tcp/");
    }
}
