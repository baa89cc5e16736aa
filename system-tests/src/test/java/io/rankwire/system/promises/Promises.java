package io.rankwire.system.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The library's promises on one host, whether or not ranks share a JVM. */
abstract class Promises {
    abstract Command jrun(String... options);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 16})
    void theTourRuns(int ranks) {
        assertThat(jrun("-n", "" + ranks, "examples/Tour.java").run().succeeded())
                .isEqualTo(new Result(0, "tour ok\n", ""));
    }

    @Test
    void piRuns() {
        assertThat(jrun("-n", "5", "examples/Pi.java").run().succeeded().out())
                .isEqualTo("pi is about 3.1415927, by 5 ranks\n");
    }

    @Test
    @Tag("testbed") // For its time.
    void sixteenRanksShareLittleMemoryAndAWaiterSleeps() {
        String out = scenario("crowd", "-n", "16").run().succeeded().out();
        assertThat(number(out, "shared bytes")).isBetween(1L << 20, 48L << 20);
        assertThat(number(out, "idle permille")).isLessThan(20);
    }

    @Test
    void aFloodKeepsItsOrderInBoundedMemory() {
        List<String> peaks =
                scenario("flood", "-n", "2", "-Xmx64m").run().succeeded().lines();
        assertThat(peaks).hasSize(2).allMatch(line -> number(line, "peak kibibytes") < 300 << 10);
    }

    @Test
    void blockingCallsAllocateOnlyStatuses() {
        String out = scenario("allocation", "-n", "2").run().succeeded().out();
        assertThat(number(out, "sender bytes per round")).isLessThan(16);
        assertThat(number(out, "receiver bytes per round")).isLessThan(3 * 40 + 16);
    }

    @Test
    void anAllReduceOnTwoHostsSendsNoMessageWithinEither() {
        assertThat(scenario("within-hosts", "-n", "8", "--virtual-hosts", "2")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("0 messages within hosts");
    }

    @Test
    @Tag("testbed") // For its time.
    void countsPastTwoGibibytes() {
        assertThat(scenario("huge", "-n", "2").run().succeeded().lines()).containsExactly("huge ok");
    }

    @Test
    void ranksThatThrowWithLongSendsPendingBothExit() {
        scenario("throw", "-n", "2", "-x", "RANKWIRE_CLOSE_TIMEOUT=1h", "--grace", "1h")
                .run()
                .exitedWith(1)
                .saidOnce("IllegalStateException: leaving");
    }

    @Test
    void allRanksAndRerunsGetTheSameBits() {
        List<String> digests = Stream.generate(
                        () -> scenario("bits", "-n", "3").run().succeeded())
                .limit(2)
                .flatMap(result -> result.lines().stream())
                .toList();
        assertThat(digests).hasSize(6).containsOnly(digests.getFirst());
    }

    @Test
    void theReportNamesTheRankThatSkippedABarrier() {
        Result result =
                scenario("skipped-barrier", "-n", "4", "--timeout", "10s").run().exitedWith(124);
        assertThat(result.err())
                .containsPattern("ranks 0-2 on \\S+: barrier #1 on world, for [\\d.]+ s, waiting for rank 3")
                .contains("recv on world from rank 0, tag 9", "Scenario.skippedBarrier(Scenario.java:");
    }

    @Test
    void theJvmHandlesItsOwnSignalsAfterTheNativeCalls() {
        assertThat(scenario("null-pointers", "-n", "2").run().succeeded().lines())
                .contains("caught 1000000");
    }

    @Test
    @Tag("testbed")
    void aStoppedRankIsNotADeadOne() throws InterruptedException {
        try (Running job = scenario("paused", "-n", "3").start()) {
            long victim = number(job.awaitOut("victim \\d+\n", 1).out(), "victim");
            Running.signal("STOP", victim);
            Thread.sleep(15_000);
            Running.signal("CONT", victim);
            Result result = job.input("enough\n").finish().succeeded();
            assertThat(result.lines()).filteredOn("paused ok"::equals).hasSize(3);
            assertThat(result.err()).isEmpty();
        }
    }

    @Test
    @Tag("testbed")
    void aTinyDevShmDoesNotMatter() {
        Result result = scenario("bits", "-n", "16")
                .inScript(withTmpfs("/dev/shm", "1m"))
                .run()
                .succeeded();
        assertThat(result.lines()).hasSize(16);
    }

    @Test
    @Tag("testbed")
    void aFullFolderIsReportedWithWhatIsNeeded(@TempDir Path folder) {
        String[] options = {"-n", "16", "--transports", "shm", "-x", "RANKWIRE_SHM_DIR=" + folder};
        scenario("bits", options)
                .inScript(withTmpfs(folder.toString(), "64m"))
                .run()
                .succeeded();
        Result full = scenario("bits", options)
                .inScript(withTmpfs(folder.toString(), "1m"))
                .run()
                .exitedWith(1);
        assertThat(full.err()).containsPattern("cannot create \\d+ MiB of shared memory.*No space left");
    }

    private static String withTmpfs(String folder, String size) {
        return "exec unshare --mount sh -c 'mount -t tmpfs -o size=" + size + " small " + folder
                + " && exec \"$@\"' sh \"$@\"";
    }

    Command scenario(String name, String... options) {
        return jrun(options).program(Scenario.class, name);
    }

    static long number(String text, String label) {
        var found = Pattern.compile(label + " (\\d+)").matcher(text);
        assertThat(found.find()).as("'%s' in %s", label, text).isTrue();
        return Long.parseLong(found.group(1));
    }
}
