package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Machine;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalTest {
    @ParameterizedTest
    @CsvSource({"INT, script, 130", "TERM, script, 143", "KILL, script, 137", "KILL, jvm, 137"})
    void nothingOutlivesTheLauncher(String signal, String target, int status, @TempDir Path temporary) {
        try (Running job = jrun("-n", "2", "--grace", "300ms")
                .env("TMPDIR", temporary)
                .program(Plain.class, "stubborn")
                .start()) {
            List<ProcessHandle> processes =
                    job.awaitOut("ready", 2).handle().descendants().toList();
            assertThat(processes)
                    .as("the launcher, its reaper, two ranks and their children")
                    .hasSize(6);
            assertThat(temporary).isNotEmptyDirectory();
            ProcessHandle victim =
                    target.equals("jvm") ? job.handle().children().findFirst().orElseThrow() : job.handle();
            Running.signal(signal, victim.pid());
            job.finish().exitedWith(status);
            job.await(
                    "all to end",
                    Duration.ofSeconds(20),
                    () -> processes.stream().noneMatch(SignalTest::isRunning));
            assertThat(temporary).isEmptyDirectory();
        }
    }

    @Test
    void shutdownHooksCanStillCommunicate() {
        try (Running job = jrun("-n", "3", "--grace", "60")
                .program(Probe.class, "checkpoint")
                .start()) {
            Result result = job.awaitOut("ready", 3).signal("TERM").finish().exitedWith(143);
            assertThat(result.lines()).filteredOn("saved 3"::equals).hasSize(3);
        }
    }

    @Test
    void quitPrintsTheOddRankFirstAndAKilledRankSetsTheStatus() {
        try (Running job = jrun("-n", "4").program(Probe.class, "wait").start()) {
            job.awaitOut("ready", 4)
                    .signal("QUIT")
                    .awaitErr("  rank 1 on %1$s: computing\n  ranks 0, 2-3 on %1$s: in barrier\n"
                            .formatted(Machine.name()));
            job.handle()
                    .descendants()
                    .filter(process -> process.info().commandLine().orElse("").contains("RankMain"))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(job.finish().exitedWith(137).saidOnce("signal 9").lines())
                    .containsOnly("ready");
        }
    }

    /** A container's first process may leave orphans as zombies, which count as alive but have no program. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && Files.exists(Path.of("/proc/" + process.pid() + "/exe"));
    }
}
