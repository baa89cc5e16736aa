package io.rankwire.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A checked {@link Mix} on three test hosts whose network misbehaves. {@code -Dresets=60} runs it for a minute. */
@Tag("testbed")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ResetTest {
    private static final int SECONDS = Integer.getInteger("resets", 5);

    /** Lanes and control links. The ssh sessions are not Rankwire's to resume. */
    private static final String VICTIMS = "( sport != :22 and dport != :22 )";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyConnectionIsResetEachSecond(boolean atCoordinator) {
        Command job = atCoordinator ? Pods.on(Command.of().java(Mix.class), 1, 2, 3) : underJrun("--no-tls");
        Result result = mix(job, 100_000, """
                for ((second = 0; second < %d; second++)); do
                  for host in node1 node2 node3; do ip netns exec $host ss -HtK state connected '%s' >/dev/null; done
                  sleep 1
                done
                """.formatted(SECONDS, VICTIMS));
        assertThat(result.lines()).allMatch(line -> resumptions(line) >= SECONDS);
        assertThat(result.err().lines().filter(line -> line.contains("resumed its TCP connection")))
                .hasSizeBetween(1, 3 * (SECONDS / 50 + 1));
        assertThat(result.err()).contains(atCoordinator ? "to its coordinator was reset" : "to jrun was reset");
    }

    /** The rail is the main one of two. The job has to finish while it is down, and long before the host time-out. */
    @Test
    void theTrafficOfARailThatGoesDownMovesToAnother() {
        Result result = mix(underJrun("--tls"), 20_000, "ip -n node2 link set ib0 down; sleep " + SECONDS);
        assertThat(result.lines()).allMatch(line -> resumptions(line) >= 1);
        assertThat(result.err()).contains("moved its TCP connection off a rail that fails", " at 192.0.2.");
    }

    @Test
    void trafficReturnsToARailThatIsMended() {
        Result result = mix(underJrun("--no-tls"), 100_000, """
                ip -n node2 link set ib0 down; await 'off a rail'
                ip -n node2 link set ib0 up; await 'back to its rail'
                """);
        assertThat(result.err()).containsPattern("back to its rail, to rank \\d at 203\\.0\\.113\\.");
    }

    @Test
    void aFirewallThatRejectsForAWhileLosesNoRank() {
        Result result = mix(underJrun("--no-tls"), 100_000, """
                ip netns exec node2 nft 'add table inet cut; add chain inet cut in { type filter hook input priority 0; };
                  add rule inet cut in tcp dport 7000-7009 ip saddr != 192.0.2.2 tcp flags == syn reject with tcp reset;
                  add chain inet cut out { type filter hook output priority 0; };
                  add rule inet cut out tcp dport 7000-7009 ip daddr != 192.0.2.2 tcp flags == syn reject with tcp reset'
                ip netns exec node2 ss -HtK dst 203.0.113.0/24 >/dev/null; sleep 3
                ip netns exec node2 nft delete table inet cut
                """);
        assertThat(result.lines()).allMatch(line -> resumptions(line) >= 1);
    }

    private static Command underJrun(String encryption) {
        return Command.jrun("-H", "node1,node2,node3", "--transports", "tcp", encryption, "-Xmx256m")
                .program(Mix.class);
    }

    private static long resumptions(String line) {
        return Long.parseLong(line.split(" ", -1)[1]);
    }

    /** {@code trouble} is a script that runs once the job does. In it, {@code await} waits for a line of the job's. */
    private static Result mix(Command launch, int secondLinkMegabits, String trouble) {
        Command command = launch.inScript("""
                        await() { for _ in {1..400}; do grep -q "$1" /run/err && break; sleep 0.1; done; }
                        "$@" 2>/run/err & job=$!
                        for _ in {1..600}; do [[ -e /run/mixing ]] && break; kill -0 $job || break; sleep 0.1; done
                        %s
                        touch /run/enough; wait $job; status=$?; cat /run/err >&2; exit $status
                        """.formatted(trouble))
                .onHosts(3)
                .env("HOSTS_SECOND_LINK", secondLinkMegabits)
                .env("RANKWIRE_PORT_RANGE", "7000-7009")
                .env("RANKWIRE_HOST_TIMEOUT", "10m")
                .env("RANKWIRE_JMX", true);
        try (Running job = command.start()) {
            job.await(
                    "the mix",
                    Duration.ofSeconds(2L * SECONDS + 100),
                    () -> !job.handle().isAlive());
            Result result = job.finish().succeeded();
            System.out.println("rounds, resumptions\n" + result.out() + result.err());
            assertThat(result.lines()).hasSize(3);
            return result;
        }
    }
}
