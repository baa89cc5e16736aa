package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The signals that {@code jrun} passes on to its ranks. */
@Tag("testbed")
class WarningSignalTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    @TempDir
    static Path folder;

    /** As a source file, since javac warns of {@code sun.misc.Signal}. It ends once every rank has had the signal. */
    @BeforeAll
    static void writeProgram() throws IOException {
        Files.writeString(folder.resolve("Saver.java"), """
                import io.rankwire.*;

                static volatile boolean warned;

                void main(String[] args) throws Exception {
                    sun.misc.Signal.handle(new sun.misc.Signal(args[0]), _ -> warned = true);
                    try (Job job = Rankwire.join()) {
                        IO.println("ready");
                        while (!job.world().allReduce(warned, Op.AND)) Thread.sleep(20);
                        IO.println("saved");
                    }
                }
                """);
    }

    @ParameterizedTest
    @CsvSource({"USR1, 1", "USR2, 1", "USR1, host"})
    void aWarningReachesEveryRank(String signal, String ranksPerJvm) {
        try (Running job = jrun("-n", "2", "--ranks-per-jvm", ranksPerJvm, "Saver.java", signal)
                .in(folder)
                .start()) {
            assertThat(job.awaitOut("ready", 2)
                            .signal(signal)
                            .finish()
                            .succeeded()
                            .lines())
                    .filteredOn("saved"::equals)
                    .hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"--signal=USR1", "--signal=USR1 --batch", "--signal=USR1 --full"})
    void slurmsWarningReachesEveryRank(String options) {
        String script = """
                printf '#!/bin/bash\\nexec %s\\n' "$(printf '%q ' "$@")" >/run/job.sh
                sbatch -Q -N2 -o /run/out /run/job.sh
                for _ in {1..600}; do [[ $(grep -cs ready /run/out) == 2 ]] && break; sleep 0.1; done
                scancel OPTIONS 1
                for _ in {1..300}; do [[ -z $(squeue -h) ]] && break; sleep 0.1; done
                cat /run/out; scontrol show job 1 | grep -o 'JobState=[A-Z]*'
                """.replace("OPTIONS", options);
        Result result = jrun("Saver.java", "USR1")
                .inScript(script)
                .beside("with-slurm-nodes", 2)
                .in(folder)
                .run();
        assertThat(result.lines()).containsSubsequence("saved", "saved", "JobState=COMPLETED");
    }

    @Test
    void suspendingTheJobStopsItsRanks() {
        try (Running job = jrun("-n", "2", "Saver.java", "USR1").in(folder).start()) {
            List<ProcessHandle> ranks = job.awaitOut("ready", 2)
                    .handle()
                    .descendants()
                    .filter(process -> process.info().commandLine().orElse("").contains("MaxRAMPercentage"))
                    .toList();
            assertThat(ranks).hasSize(2);
            job.signal("TSTP")
                    .await(
                            "all to stop",
                            LIMIT,
                            () -> isStopped(job.handle()) && ranks.stream().allMatch(WarningSignalTest::isStopped));
            job.signal("CONT")
                    .await("all to go on", LIMIT, () -> ranks.stream().noneMatch(WarningSignalTest::isStopped));
            job.signal("USR1").finish().succeeded();
        }
    }

    private static boolean isStopped(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                    .contains("State:\tT");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
