package io.rankwire.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatorTest {
    private static Command job(int ranks, String fabric) {
        return Command.jrun("-n", "" + ranks, "--transports", "sim", "--fabric", fabric);
    }

    @Test
    @Tag("testbed") // For its time.
    void theTourPassesOn64Ranks() {
        Result result = job(64, "fat-tree,hosts=256,oversubscription=4")
                .args("--placement", "random", "examples/Tour.java")
                .run()
                .succeeded();
        assertThat(result.lines()).containsExactly("tour ok");
        assertThat(result.err()).contains("virtual time: ", "busiest links:", "spine");
    }

    @Test
    void ranksHaveTheirOwnStaticsAndVirtualTimeAndSwitchesReduceWhatTheyCan() {
        Result result = job(8, "crossbar,latency=5us,sharp=on")
                .program(Simulated.class, "sum")
                .run()
                .succeeded();
        assertThat(result.lines())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 8)
                        .mapToObj(rank -> "host" + rank + " 28 256 in 5 us")
                        .toList());
        result.saidOnce("reductions in the switches: 2");
    }

    @Test
    void anAverageInTheSwitchesDoesNotOverflow() {
        Result result = job(8, "crossbar,sharp=on")
                .env("RANKWIRE_ALGORITHM", "allreduce=in-network")
                .program(Simulated.class, "mean")
                .run()
                .succeeded();
        var means = List.of(Integer.MAX_VALUE, Long.MIN_VALUE, Double.MAX_VALUE, Float.MAX_VALUE, 3.5f);
        assertThat(result.lines()).hasSize(8).containsOnly(means.toString());
        result.saidOnce("reductions in the switches: 5");
    }

    @Test
    void theFirstCauseIsReportedAndNotItsVictims() {
        Result result = job(4, "crossbar")
                .program(Simulated.class, "throw")
                .run()
                .exitedWith(1)
                .saidOnce("the first cause");
        assertThat(result.err()).contains("rank 2 on host2 threw").doesNotContain("RankFailedException");
    }

    @Test
    void aFabricThatIsTooSmallIsAWrongCommandLine() {
        job(4, "crossbar,hosts=2")
                .program(Simulated.class, "sum")
                .run()
                .exitedWith(2)
                .saidOnce("needs 4 hosts");
    }

    @Test
    void aReplayPrintsJsonAndWritesItsPage(@TempDir Path folder) throws IOException {
        Path page = folder.resolve("page.html");
        Result result = Command.jrun(
                        "sim",
                        "--fabric",
                        "crossbar,latency=2us",
                        "-n",
                        "4",
                        "--bytes",
                        "8",
                        "--algorithm",
                        "ring",
                        "--json",
                        "--html",
                        page.toString())
                .run()
                .succeeded();
        assertThat(result.out()).contains("\"algorithm\": \"ring\"", "\"steps\": 6", "\"microseconds\": 12.0");
        assertThat(Files.readString(page))
                .contains("host3 to switch0", "double-tree")
                .doesNotContain("http", "NaN");
    }
}
