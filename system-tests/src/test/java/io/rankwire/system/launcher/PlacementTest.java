package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
    @ParameterizedTest
    @ValueSource(strings = {"1", "host"})
    void eachRankLearnsItsPlaceOnItsHost(String ranksPerJvm) {
        int share = Math.max(1, Runtime.getRuntime().availableProcessors() / 3);
        assertThat(jrun(
                                "-n",
                                "3",
                                "--virtual-hosts",
                                "2",
                                "-x",
                                "WHO={rank}.{local_rank}",
                                "--ranks-per-jvm",
                                ranksPerJvm)
                        .program(
                                Plain.class,
                                "variables",
                                "WHO",
                                "RANKWIRE_LOCAL_RANK",
                                "RANKWIRE_LOCAL_SIZE",
                                "OMP_NUM_THREADS")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("0 0.0 0 2 " + share, "1 1.1 1 2 " + share, "2 2.0 0 1 " + share);
    }

    @Test
    void theUsersThreadCountIsKept() {
        assertThat(jrun("-n", "1")
                        .program(Plain.class, "variables", "OMP_NUM_THREADS")
                        .env("OMP_NUM_THREADS", 77)
                        .run()
                        .lines())
                .containsExactly("0 77");
    }

    @Test
    void aMillionRanksOnOneMachineAreRefused() {
        jrun("-n", "1000000").program(Plain.class, "echo").run().exitedWith(2).saidOnce("at most 4096");
    }

    @Test
    void ranksGetTheSwitchesOfAYamlFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("topology.yaml"), """
                - topology: site
                  tree:
                    switches:
                      - {switch: leaf, nodes: "vhost[0-1]"}
                """);
        jrun("--virtual-hosts", "3", "--topology", file.toString(), "examples/Pi.java")
                .run()
                .exitedWith(1)
                .saidOnce("topology.yaml:4: host vhost2 is on no switch");
    }

    @Test
    void aDryRunPrintsRankThenHost() {
        assertThat(jrun("-H", "a:2,b:2", "--map-by", "node", "--dry-run", "Main")
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("0 a\n1 b\n2 a\n3 b\n");
    }

    @Test
    void twoJobsAtOnceNeverMeet() {
        try (Running first = jrun("-n", "3", "--virtual-hosts", "2", "--tls")
                        .program(Probe.class, "hello")
                        .start();
                Running second = jrun("-n", "2")
                        .env("RANKWIRE_HOST_NAME", "mine")
                        .program(Probe.class, "hello")
                        .start()) {
            assertThat(first.finish().succeeded().lines())
                    .containsExactlyInAnyOrder("0/3 vhost0 true", "1/3 vhost0 true", "2/3 vhost1 true");
            assertThat(second.finish().succeeded().lines()).containsExactlyInAnyOrder("0/2 mine true", "1/2 mine true");
        }
    }

    @Test
    void ranksArePinnedOnlyWhenAsked() {
        String inherited = Command.of("grep", "Cpus_allowed_list", "/proc/self/status")
                .run()
                .lines()
                .getFirst();
        assertThat(jrun("-n", "2").program(Plain.class, "cpus").run().lines()).containsExactly(inherited, inherited);

        String lastCpu = inherited.replaceAll(".*\\D", "");
        var confined = Command.of("taskset", "-c", lastCpu, Command.JRUN, "-n", "2", "--bind-to", "core");
        assertThat(confined.program(Plain.class, "cpus").run().succeeded().lines())
                .hasSize(2)
                .containsOnly("Cpus_allowed_list:\t" + lastCpu);
    }

    @Test
    void eachJvmGetsAShareOfTheCores() {
        int cores = Runtime.getRuntime().availableProcessors();
        assertThat(jrun("-n", "2").program(Plain.class, "share").run().lines())
                .containsOnly(Math.max(1, cores / 2) + " of " + cores);
    }
}
