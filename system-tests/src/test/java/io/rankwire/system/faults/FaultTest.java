package io.rankwire.system.faults;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultTest {
    private static final List<String> LAYOUTS =
            List.of("--transports=shm", "--transports=tcp", "--transports=aeron", "--virtual-hosts=2");

    /** {@code -Dkills=100} runs a long batch. */
    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void survivorsOfKilledRanksAgreeAndLeaveNothingBehind(@TempDir Path temporary) {
        for (int seed = 0; seed < Integer.getInteger("kills", LAYOUTS.size()); seed++) {
            Result result = jrun("-n", "4", "--on-failure", "continue", LAYOUTS.get(seed % LAYOUTS.size()))
                    .env("TMPDIR", temporary)
                    .program(Faults.class, "survive", Integer.toString(seed))
                    .run();
            assertThat(result.exitedWith(137).lines())
                    .as("seed %d: %s", seed, result)
                    .hasSizeBetween(2, 3)
                    .containsOnly(result.lines().getFirst())
                    .allMatch(line -> line.startsWith(result.lines().size() + " survive"));
            assertThat(temporary).as("seed %d", seed).isEmptyDirectory();
            assertThat(ProcessHandle.allProcesses())
                    .noneMatch(
                            process -> process.info().commandLine().orElse("").contains(Faults.class.getName()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void allRanksHearOfEveryMismatch(String transport) {
        Result result = jrun("-n", "4", "--transports", transport)
                .program(Faults.class, "mismatches")
                .run();
        for (String oddOne :
                List.of("passed 1000 DOUBLE", "passed 4 INT", "passed MAX", "passed root 0", "called bcast")) {
            assertThat(result.succeeded().lines())
                    .filteredOn(line -> line.contains("rank 3 " + oddOne))
                    .hasSize(4);
        }
    }

    @Test
    @Tag("testbed")
    void connectionsThatAreResetForTheHostTimeOutFailBothEnds() {
        Result result = jrun("-H", "node1,node2", "--transports", "tcp")
                .program(Faults.class, "reset")
                .onHosts(2)
                .env("HOSTS_SECOND_LINK", 10_000)
                .env("RANKWIRE_NET_DEVICES", "ib0")
                .env("RANKWIRE_HOST_TIMEOUT", "5s")
                .run();
        assertThat(result.succeeded().lines()).hasSize(2).allMatch(line -> line.contains("is cut off (tcp"));
    }

    @Test
    void statsNameTheStragglerAndTheTraceHasEveryCall(@TempDir Path folder) throws IOException {
        Path trace = folder.resolve("trace.json");
        Result result = jrun("-n", "4", "--virtual-hosts", "2", "--stats", "--trace", trace.toString())
                .program(Faults.class, "straggler")
                .run();
        assertThat(result.succeeded().err())
                .containsPattern("\n  barrier +20 ")
                .containsPattern("\n  allReduce +20 .* 80000\n")
                .containsPattern("\n  shm +\\d+\n  tcp\\S* +\\d+\n")
                .containsPattern("waited for .*\n  rank 2 ");
        List<String> events = Files.readAllLines(trace);
        assertThat(events.getLast()).isEqualTo("]");
        assertThat(events)
                .filteredOn(line -> line.contains("\"a \\u0022quoted\\u0022\\u000a\\u005cname\""))
                .hasSize(4);
        assertThat(events)
                .filteredOn(line -> line.contains("\"barrier\",\"ph\":\"X\""))
                .hasSize(20);
        assertThat(events)
                .filteredOn(line -> line.contains("\"barrierAsync\",\"ph\":\"e\""))
                .hasSize(20);
    }
}
