package io.rankwire.system.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be seen and reached on the links between test hosts. */
@Tag("testbed")
class ExposureTest {
    /** A rank's host name is among the first things that it tells a coordinator. */
    private static final String RENDEZVOUS_TEXT = "node2/";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"--verbose, false", "--no-tls, true", "--transports=aeron, true"})
    void thePayloadIsHiddenUnlessTheUserDeclines(String option, boolean readable) throws IOException {
        String seen = capture(Command.jrun("-H", "node1,node2", option).program(Exposed.class), "eth0");
        assertThat(seen.contains(Exposed.PAYLOAD)).isEqualTo(readable);
    }

    @ParameterizedTest
    @CsvSource({"auto, auto, false", "false, auto, false", "auto, false, false", "false, false, true"})
    void oneEndCannotDeclineForBoth(String first, String second, boolean readable) throws IOException {
        Command java = Command.of()
                .java(Exposed.class)
                .inScript("wishes=(%s %s); RANKWIRE_TLS=${wishes[RANKWIRE_RANK]} \"$@\"".formatted(first, second));
        String seen = capture(Pods.on(java, 1, 2), "eth0");
        assertThat(seen.contains(Exposed.PAYLOAD)).as("the payload").isEqualTo(readable);
        assertThat(seen.contains(RENDEZVOUS_TEXT)).as("the rendezvous").isEqualTo(readable);
    }

    @Test
    void hostsOfOneMachinePayNothing() throws IOException {
        Command java = Command.of().java(Exposed.class).inScript("RANKWIRE_HOST_NAME=name$RANKWIRE_RANK \"$@\"");
        assertThat(capture(Pods.on(java, 1, 1), "lo")).contains(Exposed.PAYLOAD, "\nname1");
    }

    @Test
    void aeronJoinsMachinesOnlyWithTheUsersConsent() {
        Result result = Command.jrun("-H", "node1,node2", "--transports", "^tcp")
                .program(Exposed.class)
                .onHosts(2)
                .run();
        result.exitedWith(1).saidOnce("aeron: not used between machines").saidOnce("--no-tls");
    }

    @Test
    void aeronServesHostsOfOneMachineUnasked() {
        Command java = Command.of()
                .java(Exposed.class)
                .inScript("RANKWIRE_HOST_NAME=name$RANKWIRE_RANK \"$@\"")
                .env("JDK_JAVA_OPTIONS", "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED")
                .env("RANKWIRE_TRANSPORTS", "^tcp")
                .env("RANKWIRE_VERBOSE", true);
        assertThat(Pods.on(java, 1, 1).onHosts(1).run().succeeded().err()).contains("aeron/lo");
    }

    /** Ranks 0 and 1 share a machine but no memory. The coordinator's name leads to eth0. */
    @ParameterizedTest
    @CsvSource({"tcp, 127.0.0.1 203.0.113.1", "aeron, 203.0.113.1"})
    void aRankListensOnlyOnTheAllowedInterfaces(String transport, String lanes) {
        Command java = Command.of()
                .java(Exposed.class, "ss -Hlntup | awk '/java/ { print $5 }'")
                .env("JDK_JAVA_OPTIONS", "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED")
                .env("RANKWIRE_TRANSPORTS", transport)
                .env("RANKWIRE_NET_DEVICES", "ib0")
                .env("RANKWIRE_PORT_RANGE", "7001-7009")
                .env("HOSTS_SECOND_LINK", 10_000);
        List<String> sockets =
                Pods.on(java, 1, 1, 2).onHosts(2).run().succeeded().lines();
        assertThat(addresses(sockets, "7000")).containsOnly("127.0.0.1", "203.0.113.1", "192.0.2.1");
        assertThat(addresses(sockets, "700[1-9]")).containsOnly(lanes.split(" ", -1));
        assertThat(addresses(sockets, "\\d+")).isSubsetOf("127.0.0.1", "203.0.113.1", "192.0.2.1");
    }

    private static List<String> addresses(List<String> sockets, String ports) {
        return sockets.stream()
                .filter(socket -> socket.matches(".*:" + ports))
                .map(socket -> socket.replaceAll("^\\[::ffff:|]?:\\d+$", ""))
                .toList();
    }

    /** All packets on one interface of the first host while the job runs, a character for each byte. */
    private String capture(Command job, String link) throws IOException {
        job.inScript("""
                tcpdump -i $LINK -Z root -B 32768 --immediate-mode -U -w - >"$CAPTURE" 2>/run/tcpdump & tap=$!
                for _ in {1..200}; do grep -q listening /run/tcpdump && break; sleep 0.05; done
                "$@"; status=$?
                sleep 0.5; kill $tap; wait $tap; exit $status
                """)
                .env("LINK", link)
                .env("CAPTURE", folder.resolve("capture"))
                .onHosts(2)
                .run()
                .succeeded();
        String seen = Files.readString(folder.resolve("capture"), ISO_8859_1);
        assertThat(seen.length()).as("the bytes captured").isGreaterThan(40_000 * Exposed.PAYLOAD.length());
        return seen;
    }
}
