package io.rankwire.system.hosting;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each rank keeps for itself under {@code --ranks-per-jvm}. */
class SharedJvmTest {
    @Test
    void eachHasItsOwnStaticsVariablesInputAndLines() {
        try (Running job = lodger("identity", "-n", "5", "--ranks-per-jvm", "3", "--tag-output")
                .start()) {
            Result result = job.input("typed").finish().succeeded();
            assertThat(result.lines())
                    .containsExactlyInAnyOrder(
                            "[0] 0 of 5, counter 1, 3 in the JVM, input 'typed'",
                            "[1] 1 of 5, counter 2, 3 in the JVM, input ''",
                            "[2] 2 of 5, counter 3, 3 in the JVM, input ''",
                            "[3] 3 of 5, counter 4, 2 in the JVM, input ''",
                            "[4] 4 of 5, counter 5, 2 in the JVM, input ''");
            assertThat(result.err().lines())
                    .hasSize(10)
                    .allMatch(line -> line.matches("\\[(\\d)] (thread|pool) of \\1"));
        }
    }

    @Test
    void aStreamThatARankSetsIsItsOwn() {
        assertThat(shared("streams", 2).run().succeeded().lines())
                .containsExactlyInAnyOrder(
                        "(from 0)", "0 past its stream", "1 past its stream", "0 kept ", "1 kept from 1");
    }

    @Test
    void anExitEndsOneRankAndRunsItsHooks() {
        Result result = shared("exit", 5, "--on-failure", "continue").run().exitedWith(7);
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "hook of 0",
                        "hook of 1",
                        "hook of 2",
                        "hook of 3",
                        "0 lost [1]",
                        "0 lost [2]",
                        "0 lost [3]",
                        "0 lost [4]");
        assertThat(result.err()).containsPattern("rank 2 on \\S+ exited with status 7");
    }

    @Test
    void aStackThatOverflowsInAPrintLosesNoOtherOutputOrStatus() {
        Result result = shared("overflow", 2, "--tag-output", "--on-failure", "continue", "-Xss256k")
                .run();
        assertThat(result.exitedWith(5).saidOnce("exited with status").lines()).contains("[0] after 0", "[1] after 1");
    }

    @Test
    void aThreadKeepsItsRankAlive() {
        assertThat(shared("outlive", 2).run().succeeded().lines()).containsExactly("after main 2", "after main 2");
    }

    @Test
    void soDoesOneThatAVirtualThreadOrTheCommonPoolHasStarted() {
        assertThat(shared("strays", 2).run().succeeded().lines())
                .containsExactlyInAnyOrder(
                        "0 saved from virtual", "0 saved from pool", "1 saved from virtual", "1 saved from pool");
    }

    @Test
    @Tag("testbed") // For its time.
    void anExitThatWaitsBehindAnotherRanksOutputIsNoLostLink() {
        Result result = shared("chatty", 2)
                .inScript("set -o pipefail; \"$@\" | (sleep 6; wc -l)")
                .run();
        assertThat(result.succeeded().out().strip()).isEqualTo("200");
    }

    @Test
    void anExitInAnOperatorEndsTheJob() {
        shared("operator", 2).run().exitedWith(5);
    }

    @Test
    void ranksThatAreCutShortWithStatusZeroHaveFailed() {
        shared("halt", 2).run().exitedWith(1).saidOnce("Its JVM ended with status 0 before this rank had");
    }

    @Test
    void hooksGetTheirTimeWhenAnotherRankEndsTheJob() {
        assertThat(shared("late-failure", 2).run().exitedWith(1).lines()).contains("hook of 0");
        assertThat(shared("abort", 2).run().exitedWith(6).lines()).containsExactly("hook of 0");
    }

    @Test
    void theFirstCauseIsShownAlone() {
        Result result =
                shared("throw", 4).run().exitedWith(1).saidOnce("first cause").saidOnce("rank 2 on");
        assertThat(result.err())
                .contains("Exception in thread \"main\"", "Lodger.main(")
                .doesNotContain("RankFailedException", "RankMain", "JvmRank");
    }

    @Test
    void aCrashTakesTheRanksOfItsJvmAndNoOthers() {
        Result result = lodger("crash", "-n", "4", "--ranks-per-jvm", "2", "--on-failure", "continue")
                .run()
                .exitedWith(9);
        assertThat(result.lines()).containsExactlyInAnyOrder("2 lost [1]", "3 lost [1]");
    }

    @Test
    void aDeadlockNamesEachRanksLine() {
        assertThat(shared("deadlock", 2).run().exitedWith(125).err())
                .contains(
                        "recv on world from rank 0, tag 5",
                        "recv on world from rank 1, tag 5",
                        "Lodger.run(Lodger.java:");
    }

    @Test
    void aSignalRunsEveryRanksHooks() {
        try (Running job = shared("wait", 2, "--tag-output").start()) {
            assertThat(job.awaitOut("ready", 2)
                            .signal("TERM")
                            .finish()
                            .exitedWith(143)
                            .lines())
                    .contains("[0] hook of 0", "[1] hook of 1");
        }
    }

    @Test
    void eachHasItsPlaceInATrace(@TempDir Path folder) throws IOException {
        Path trace = folder.resolve("trace.json");
        shared("outlive", 3, "--trace", trace.toString()).run().succeeded();
        for (int rank = 0; rank < 3; rank++) {
            String name = "rank " + rank + " on";
            List<String> events = Files.readAllLines(trace);
            String process = events.stream()
                    .filter(event -> event.contains(name))
                    .findFirst()
                    .orElseThrow();
            String pid = process.replaceAll(".*(\"pid\":\\d+,).*", "$1");
            assertThat(events)
                    .filteredOn(event -> event.contains("allReduce") && event.contains(pid))
                    .hasSize(1);
        }
    }

    @Test
    void ranksArePinnedOneByOne() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        assertThat(shared("cpus", 2, "--bind-to", "core").run().succeeded().lines())
                .containsExactlyInAnyOrderElementsOf(lodger("cpus", "-n", "2", "--bind-to", "core")
                        .run()
                        .succeeded()
                        .lines());
        assertThat(lodger("identity", "-n", "2", "--ranks-per-jvm", "NUMA", "--bind-to", "core")
                        .run()
                        .succeeded()
                        .out())
                .contains("2 in the JVM");
    }

    @Test
    void aNativeLibraryThatRefusesASecondLoaderGetsTheRemedy(@TempDir Path folder) throws IOException {
        Path library = Files.copy(
                Path.of(System.getProperty("java.home"), "lib", "libsyslookup.so"), folder.resolve("libown.so"));
        shared("native", 2).args(library.toString()).run().exitedWith(1).saidOnce("-Xbootclasspath/a:FILE.jar");
    }

    @Test
    void whatCannotApplyIsRefusedWithTheReason() {
        shared("identity", 2, "--debug", "1").run().exitedWith(2).saidOnce("ranks 0 and 1 would share a JVM");
        shared("identity", 2, "-Dlog=rank-{rank}").run().exitedWith(2).saidOnce("different JVM options");
        shared("identity", 2, "--transports", "sim").run().exitedWith(2).saidOnce("in one JVM already");
        jrun("--ranks-per-jvm", "2", "-p", ".", "-m", "a/b.C")
                .run()
                .exitedWith(2)
                .saidOnce("use -cp in place of -m");
        lodger("identity", "--ranks-per-jvm", "0")
                .run()
                .exitedWith(2)
                .saidOnce("expected a number above 0, numa or host");
    }

    private static Command shared(String scenario, int ranks, String... options) {
        return jrun("-n", "" + ranks, "--ranks-per-jvm", "host").args(options).program(Lodger.class, scenario);
    }

    private static Command lodger(String scenario, String... options) {
        return jrun(options).program(Lodger.class, scenario);
    }
}
