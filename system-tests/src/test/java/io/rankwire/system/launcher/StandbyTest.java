package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JVMs that the script starts beside the launcher behave as those that the launcher starts. */
@Tag("testbed") // For its time.
class StandbyTest {
    private static final Duration LIMIT = Duration.ofSeconds(20);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"1", "host"})
    void theSecondRunHasTodaysArgumentsAndInput(String ranksPerJvm) throws IOException {
        Supplier<Command> jrun = () -> jrun("-n", "3", "--oversubscribe", "--ranks-per-jvm", ranksPerJvm);
        Result first = jrun.get()
                .program(Understudy.class, "nothing", "hunter2")
                .env("RANKWIRE_SECRET", "hunter2hunter2hunter2")
                .run();
        assertThat(first.succeeded().out()).isEqualTo("standby false of 3\n");
        assertThat(Files.readString(memo())).doesNotContain("hunter2");

        try (Running second =
                jrun.get().program(Understudy.class, "echo", "", "a b", "$(é)").start()) {
            Result result = second.input("typed\n").finish().succeeded();
            assertThat(result.out()).isEqualTo("standby true of 3\n");
            assertThat(result.err().lines())
                    .containsExactlyInAnyOrder("0 [, a b, $(é)] typed", "1 [, a b, $(é)] null", "2 [, a b, $(é)] null");
        }
    }

    @Test
    void itsExitStatusIsTheJobs() {
        twoRanks("nothing").run().succeeded();
        Result result = twoRanks("halt").run();
        assertThat(result.out()).isEqualTo("standby true of 2\n");
        assertThat(result.status()).isEqualTo(7);
    }

    @Test
    void oneThatIsNotWhatTheJobNeedsIsReplaced() {
        twoRanks("nothing").run().succeeded();
        Supplier<Command> changed =
                () -> twoRanks("variables", "OMP_NUM_THREADS").env("OMP_NUM_THREADS", 5);
        assertThat(changed.get().run().succeeded().lines())
                .containsExactlyInAnyOrder("standby false of 2", "OMP_NUM_THREADS=5", "OMP_NUM_THREADS=5");
        assertThat(changed.get().run().succeeded().lines())
                .containsExactlyInAnyOrder("standby true of 2", "OMP_NUM_THREADS=5", "OMP_NUM_THREADS=5");
    }

    @Test
    void aSpawnedJobNeitherTakesNorChangesItsParentsStandbys() {
        for (boolean standby : List.of(false, true, true))
            assertThat(twoRanks("spawn").run().succeeded().lines())
                    .containsExactlyInAnyOrder("standby " + standby + " of 2", "standby false of 1");
    }

    @Test
    void aSchedulersSlotsOverrideTheMemo() throws IOException {
        Supplier<Command> jrun = () -> jrun("--oversubscribe").program(Understudy.class, "nothing");
        jrun.get().run().succeeded();
        int slots = Runtime.getRuntime().availableProcessors() + 1;
        Path hosts = Files.writeString(folder.resolve("hosts"), "localhost\n".repeat(slots));
        Result result =
                jrun.get().env("PBS_JOBID", "1.test").env("PBS_NODEFILE", hosts).run();
        assertThat(result.succeeded().out()).endsWith(" of " + slots + "\n").hasLineCount(1);
    }

    @Test
    void aMemoThatCannotBeWrittenCostsOnlyTime() throws IOException {
        Files.createFile(Files.createDirectory(folder.resolve("rankwire")).resolve("standby"));
        for (int run = 0; run < 2; run++) {
            Result result = twoRanks("nothing").run().succeeded();
            assertThat(result.out() + result.err()).isEqualTo("standby false of 2\n");
        }
    }

    @Test
    void aMemoThatIsCutShortCostsOnlyTime() throws IOException {
        twoRanks("nothing").run().succeeded();
        String whole = Files.readString(memo());
        int main = whole.indexOf("io.rankwire.internal.control.RankMain");
        for (int length : List.of(0, 20, main, main + 25, main + 45)) {
            Files.writeString(memo(), whole.substring(0, length));
            Result result = twoRanks("nothing").run().succeeded();
            assertThat(result.out() + result.err()).isEqualTo("standby false of 2\n");
            assertThat(Files.readString(memo())).isEqualTo(whole);
        }
    }

    @Test
    void noneOutlastsARefusedCommand() {
        twoRanks("nothing").run().succeeded();
        String mark = folder.toString();
        try (Running refused =
                twoRanks("nothing", mark).env("RANKWIRE_TLS", "perhaps").start()) {
            assertThat(refused.finish().status()).isEqualTo(2);
            refused.await(
                    "the standbys' end",
                    LIMIT,
                    () -> ProcessHandle.allProcesses()
                            .noneMatch(process -> commandOf(process).contains(mark)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "KILL"})
    void noneOutlastsJrun(String signal) {
        twoRanks("nothing").run().succeeded();
        try (Running job = twoRanks("sleep").start()) {
            job.awaitOut("pid \\d+\\n", 2).awaitOut("standby true", 1);
            List<ProcessHandle> processes = job.handle().descendants().toList();
            job.signal(signal).finish();
            job.await(
                    "the ranks' end",
                    LIMIT,
                    () -> processes.stream()
                            .allMatch(process -> commandOf(process).isEmpty()));
        }
    }

    @Test
    void rankZeroReadsFromATerminalInEitherRun() {
        String line =
                String.join(" ", "\"$JRUN\" -n 2 --oversubscribe -cp \"$CLASSES\"", Understudy.class.getName(), "echo");
        for (boolean standby : List.of(false, true)) {
            try (Running job =
                    inFolder(Command.of("script", "-qec", line, "/dev/null")).start()) {
                job.awaitOut("standby " + standby, 1).input("typed\n");
                assertThat(job.awaitOut("0 \\[] typed", 1).finish().status()).isZero();
            }
        }
    }

    @Test
    void theCallersDescriptorsAndShellOptionsDoNotMatter() {
        String line =
                "\"$JRUN\" -n 1 -cp \"$CLASSES\" " + Understudy.class.getName() + " read /dev/fd/150 150</dev/null";
        for (boolean standby : List.of(false, true)) {
            Result result = inFolder(Command.of("bash", "-c", line))
                    .env("SHELLOPTS", "errexit")
                    .env("POSIXLY_CORRECT", 1)
                    .run();
            assertThat(result.succeeded().out() + result.err()).isEqualTo("standby " + standby + " of 1\nnot found\n");
        }
    }

    @Test
    void aJrunThatAStandbyHasStartedLeavesAMemoThatWaits() {
        twoRanks("nothing").env("RANKWIRE_AGENT", "0,0,0,false,,0,0").run().succeeded();
        Result result =
                twoRanks("nothing").env("RANKWIRE_AGENT", "1,0,1,true,00,1,0").run();
        assertThat(result.succeeded().out()).isEqualTo("standby true of 2\n");
    }

    @Test
    void nothingIsKeptOfOtherOptionsOrWithTheCacheOff() {
        jrun("-n", "1", "-x", "TOKEN=hunter2")
                .program(Understudy.class, "nothing")
                .run()
                .succeeded();
        jrun("-n", "1", "-Dtoken=hunter2")
                .program(Understudy.class, "nothing")
                .run()
                .succeeded();
        twoRanks("nothing").env("JAVA_TOOL_OPTIONS", "-Dtoken=hunter2").run().succeeded();
        twoRanks("nothing").env("JRUN_CACHE", "off").run().succeeded();
        assertThat(folder.resolve("rankwire/standby")).doesNotExist();
    }

    @Test
    void variablesNamedAsTheScriptsOwnReachTheRanks() throws IOException {
        List<String> names = Pattern.compile("\\b[a-z][a-z_]*\\b")
                .matcher(Files.readString(Path.of(Command.JRUN)))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        for (boolean standby : List.of(false, true)) {
            Command command =
                    jrun("-n", "1").program(Understudy.class, "variables").args(names.toArray(String[]::new));
            for (String name : names) command.env(name, "my\n" + name);
            var expected = new StringBuilder("standby " + standby + " of 1\n");
            for (String name : names) expected.append(name + "=my\n" + name + "\n");
            assertThat(command.run().succeeded().out()).isEqualTo(expected.toString());
        }
    }

    /** Empty once it has ended. */
    private static String commandOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"), StandardCharsets.ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }

    private Command twoRanks(String... arguments) {
        return jrun("-n", "2", "--oversubscribe").program(Understudy.class, arguments);
    }

    private Command jrun(String... options) {
        return inFolder(Command.jrun(options));
    }

    private Command inFolder(Command command) {
        return command.in(folder)
                .env("XDG_CACHE_HOME", folder)
                .env("JRUN", Command.JRUN)
                .env("CLASSES", Command.TEST_CLASSES);
    }

    private Path memo() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("rankwire/standby"))) {
            return files.findFirst().orElseThrow();
        }
    }
}
