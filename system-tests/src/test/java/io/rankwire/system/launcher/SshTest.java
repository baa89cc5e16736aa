package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jrun} on test hosts with a real sshd. */
@Tag("testbed")
class SshTest {
    /** Starts the command as {@code $job}, and waits for two ranks. */
    private static final String START = """
            "$@" >/run/out & job=$!
            until [[ $(grep -c ready /run/out) == 2 ]]; do sleep 0.1; done
            """;

    /** The test hosts share one list of processes, which holds nothing but theirs. */
    private static final String CHECK_NOTHING_LEFT = """
            status=$?
            for _ in {1..200}; do
              left=$(cat /proc/[0-9]*/comm 2>/dev/null | grep -xE 'java|sh|ssh')
              [[ -z $left ]] && exit $status
              sleep 0.1
            done
            echo "left behind: $left" >&2; exit 99
            """;

    @Test
    void spansHostsFromAHostfile(@TempDir Path folder) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "# test\r\nnode1\r\nnode[2-3] slots=2");
        assertThat(jrun("--hostfile", hosts.toString(), "--tls")
                        .program(Probe.class, "hello")
                        .onHosts(3)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder(
                        "0/5 node1 false", "1/5 node2 false", "2/5 node2 false", "3/5 node3 false", "4/5 node3 false");
    }

    @Test
    void passesArgumentsOnExactly() {
        Result result = jrun("-H", "node1,node2")
                .program(Plain.class, "echo")
                .args(Plain.AWKWARD)
                .inScript("\"$@\" $'\\xc3\\xa9'")
                .onHosts(2)
                .run()
                .succeeded();
        String expected = Plain.show(Plain.AWKWARD).replace("<\\>]", "<\\>, <é>]");
        assertThat(result.lines()).containsExactly(expected, expected);
    }

    @Test
    void carriesInputEnvironmentAndDirectory() {
        try (Running job = jrun("-H", "node2:2")
                .program(Plain.class, "count-input")
                .onHosts(2)
                .start()) {
            assertThat(job.input("x".repeat(1_000_000)).finish().lines())
                    .containsExactlyInAnyOrder("0 read 1000000", "1 read 0");
        }
        Result result = jrun("-H", "node2", "-x", "COLOUR")
                .env("COLOUR", "dark red")
                .program(Plain.class, "context")
                .onHosts(2)
                .run();
        assertThat(result.saidOnce("note from 0").lines()).containsExactly("0 dark red null " + Command.CHECKOUT);
    }

    @Test
    void reportsTheFirstCauseAcrossHosts() {
        jrun("-H", "node1,node2,node3")
                .program(Probe.class, "unwind")
                .onHosts(3)
                .run()
                .exitedWith(7)
                .saidOnce("rank 2 on node3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill -TERM $job", "kill -KILL $(cat /proc/$job/task/$job/children) $job"})
    void nothingOutlivesTheLauncher(String kill) {
        Result result = jrun("-H", "node2,node3", "--grace", "300ms")
                .program(Plain.class, "stubborn")
                .inScript(START + kill + "; wait $job\n" + CHECK_NOTHING_LEFT)
                .onHosts(3)
                .run();
        assertThat(result.status()).as("%s", result).isIn(137, 143);
    }

    @Test
    void stagesToAHostWithoutTheFiles() {
        String hide = "ssh node2 mount -t tmpfs empty '" + Command.CHECKOUT + "' && \"$@\"";
        jrun("-H", "node1,node2")
                .program(Probe.class, "hello")
                .inScript(hide)
                .onHosts(2)
                .run()
                .exitedWith(1)
                .saidOnce("host node2")
                .saidOnce("--stage");
        assertThat(jrun("-H", "node1,node2", "--stage")
                        .program(Probe.class, "hello")
                        .inScript(hide)
                        .onHosts(2)
                        .run()
                        .succeeded()
                        .lines())
                .contains("1/2 node2 false");
    }

    @Test
    void namesAHostThatCannotBeUsed() {
        failing("", "-H", "node1,node2,192.0.2.77", "--launch-timeout", "20s").saidOnce("jrun: host 192.0.2.77");
        failing("", "-H", "node1,no-such-user@node2").saidOnce("host node2").saidOnce("Permission denied");
        failing("", "-H", "node1,node2", "--java-home", "/nowhere")
                .saidOnce("host node2")
                .saidOnce("no JDK 25");
    }

    @Test
    void refusesAnotherBuild() {
        String swap = """
                lib=$PWD/launcher/target/lib; cp -r "$lib" /run/other
                "$JAVA_HOME/bin/jar" uf /run/other/rankwire-launcher.jar -C system-tests/target/test-classes io
                ssh node2 mount --bind /run/other "'$lib'"
                """;
        failing(swap, "-H", "node1,node2").saidOnce("host node2: it has Rankwire");
    }

    @Test
    void aHostThatIsCutOffEndsTheJob() {
        jrun("-H", "node1,node2")
                .env("RANKWIRE_HOST_TIMEOUT", "5s")
                .program(Probe.class, "wait")
                .inScript(START + "ip -n node2 link set eth0 down; wait $job\n" + CHECK_NOTHING_LEFT)
                .onHosts(2)
                .run()
                .exitedWith(1)
                .saidOnce("host node2");
    }

    @ParameterizedTest
    @ValueSource(strings = {":", "kill -STOP $rank"})
    void aRankWhoseLinkIsResetMissesNothing(String pause) {
        String reset = """
                pid_of() { grep -lz ^RANKWIRE_RANK=$1 /proc/[0-9]*/environ 2>/dev/null | cut -d/ -f3; }
                rank=$(pid_of 1)
                port=$(ss -Htnp state established | awk "/pid=$rank,/"' { sub(/.*:/, "", $3); print $3 }')
                %s; ss -K sport = $port >/dev/null
                kill -KILL $(pid_of 0); sleep 1
                kill -CONT $rank 2>/dev/null; wait $job; status=$?; cat /run/out; exit $status
                """.formatted(pause);
        Result result = jrun("-n", "2", "--on-failure", "continue")
                .program(Probe.class, "listen")
                .inScript(START + reset)
                .onHosts(1)
                .run();
        assertThat(result.exitedWith(137).lines()).containsExactly("ready", "ready", "died 0");
        assertThat(result.saidOnce("rank 1 to jrun was reset").err()).doesNotContain("rank 1 on");
    }

    @Test
    void onlyPublicKeysAreReadableOnAChannelOtherThanSsh(@TempDir Path folder) throws IOException {
        Path login = Files.writeString(folder.resolve("tapped"), """
                #!/bin/sh
                env >"$0.env"; tee "$0.in" | ssh "$@" | tee "$0.out"
                """);
        assertThat(login.toFile().setExecutable(true)).isTrue();
        Result result = jrun("-H", "node2", "--ssh", login.toString(), "-x", "COLOUR=ultramarine")
                .env("RANKWIRE_SECRET", "ultramarine, a second time")
                .program(Plain.class, "context")
                .onHosts(2)
                .run();
        assertThat(result.succeeded().out()).contains("ultramarine");
        for (String side : List.of("in", "out")) {
            List<String> frames = Files.readAllLines(folder.resolve("tapped." + side)).stream()
                    .filter(line -> line.startsWith("@rankwire"))
                    .map(line -> new String(Base64.getDecoder().decode(line.split(" ", 2)[1]), ISO_8859_1))
                    .toList();
            assertThat(frames).hasSizeGreaterThan(2).noneMatch(frame -> frame.contains("ultramarine"));
        }
        assertThat(folder.resolve("tapped.env")).content().doesNotContain("ultramarine");
    }

    private static Result failing(String preparation, String... options) {
        return jrun(options)
                .program(Probe.class, "hello")
                .inScript(preparation + "\"$@\"\n" + CHECK_NOTHING_LEFT)
                .onHosts(2)
                .run()
                .exitedWith(1);
    }
}
