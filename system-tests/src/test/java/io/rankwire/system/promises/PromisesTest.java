package io.rankwire.system.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The library's promises between real processes, with those that only a process of its own can show. */
class PromisesTest extends Promises {
    @Override
    Command jrun(String... options) {
        return Command.jrun(options);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void longBlocksGoAsMessagesWhereThatCanSaveACopy(String ranks) {
        // The choice is made before the call, so it cannot depend on which ranks pass native memory.
        String aCoreEach = "RANKWIRE_HOST_CORES=" + ranks;
        assertThat(scenario("mixed-blocks", "-n", ranks, "-x", aCoreEach)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("messages", "messages", "messages");
        String forced = "RANKWIRE_ALGORITHM=alltoall=shared-memory,allgather=shared-memory,bcast=shared-memory";
        for (String setting : List.of(forced, "RANKWIRE_SINGLE_COPY=false")) {
            assertThat(scenario("mixed-blocks", "-n", ranks, "-x", aCoreEach, "-x", setting)
                            .run()
                            .succeeded()
                            .lines())
                    .containsExactly("group steps", "group steps", "group steps");
        }
    }

    @Test
    void longBlocksGoByGroupStepsWhereRanksOutnumberCores() {
        assertThat(scenario("mixed-blocks", "-n", "3", "-x", "RANKWIRE_HOST_CORES=2")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("group steps", "group steps", "group steps");
    }

    @Test
    void aSenderKilledInMidMessageHoldsUpNoOther() {
        assertThat(kill("killed-sender", "3").lines()).contains("lost [1], told [1], then rank 2 sent 77");
    }

    @Test
    void allSurvivorsHearOfADeathInACollective() {
        assertThat(kill("killed-in-collective", "4").lines())
                .filteredOn(line -> line.startsWith("lost"))
                .containsExactly("lost [2]", "lost [2]", "lost [2]");
    }

    @Test
    void aRankRunsWithNoFlagsAndOffLinux() {
        Result plain = Command.of(Command.JAVA, "-cp", Command.library(), "examples/Tour.java")
                .run()
                .succeeded();
        assertThat(plain.out()).isEqualTo("tour ok\n");
        assertThat(jrun("-n", "3", "-Dos.name=Other", "examples/Tour.java")
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("tour ok\n");
    }

    @Test
    void infoAndBenchRun() {
        assertThat(jrun("info", "--transports", "^shm").run().succeeded().out())
                .contains("shm: unavailable: left out by RANKWIRE_TRANSPORTS=^shm", "socket 0");
        assertThat(jrun("info").run().succeeded().out()).contains("shm: available", "single copy: ");
        assertThat(jrun("bench", "-n", "3", "allreduce", "-b", "8", "-e", "1M", "-f", "64", "-n", "2", "-w", "1")
                        .run()
                        .succeeded()
                        .out())
                .contains("allreduce on 3 ranks", ": 0 OK");
        jrun("bench", "allreduce", "-e", "big").run().exitedWith(2).saidOnce("expected a size");
    }

    /** A filter like a container's, under which the calls exist but fail. */
    @Test
    @Tag("testbed")
    void deniedSingleCopiesAreFoundByTrying(@TempDir Path folder) {
        String deny = folder.resolve("deny").toString();
        Command.of("cc", "testbeds/deny-single-copy.c", "-o", deny).run().succeeded();
        String script = deny + " \"$@\"";
        assertThat(jrun("info").inScript(script).run().succeeded().out()).contains("single copy: denied");
        assertThat(scenario("long", "-n", "2")
                        .inScript(script)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("long ok", "long ok");
    }

    private Result kill(String scenario, String ranks) {
        try (Running job =
                scenario(scenario, "-n", ranks, "--on-failure", "continue").start()) {
            Running.signal(
                    "KILL",
                    number(
                            job.awaitOut("streaming", 1)
                                    .awaitOut("victim \\d+\n", 1)
                                    .out(),
                            "victim"));
            return job.finish().exitedWith(137);
        }
    }
}
