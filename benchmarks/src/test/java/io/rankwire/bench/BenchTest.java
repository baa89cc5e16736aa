package io.rankwire.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BenchTest {
    @ParameterizedTest
    @EnumSource
    void everyOperationGivesRightResults(Operation operation) {
        for (Memory memory : Memory.ON_HOST) {
            assertThat(bench(3, 0, operation + " -b 0 -e 100K -f 16 -n 2 -w 1 --memory " + memory))
                    .contains("Out of bounds values : 0 OK");
        }
    }

    @Test
    void everyTypeAndReductionGivesRightResults() {
        for (Element element : Element.values()) {
            for (Reduction reduction : Reduction.values()) {
                assertThat(bench(3, 0, "scan -b 240 -e 240 -n 1 -w 0 -d " + element + " -o " + reduction))
                        .contains(": 0 OK");
            }
        }
    }

    @Test
    void aWrongResultIsCounted() {
        Rankwire.run(2, world -> {
            // Rank 1 makes the same calls, with zeros for its block.
            var honest = new Workload(
                    world, new Case(Operation.ALLGATHER, 10, Element.FLOAT, Reduction.SUM, 0, Memory.HEAP, false));
            if (world.rank() == 0) {
                assertThat(honest.countWrong()).isEqualTo(10);
            } else {
                world.allGather(Span.of(new float[10]), Span.of(new float[20]));
                world.allReduce(0L, Op.SUM);
            }
        });
    }

    @Test
    void bandwidthsFollowFromTheTime() {
        List<String> row = List.of(bench(4, 0, "all_reduce -b 1M -e 1M -n 2 -w 1")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .findFirst()
                .orElseThrow()
                .strip()
                .split(" +"));
        assertThat(row.subList(0, 5)).containsExactly("1048576", "262144", "float", "sum", "-1");
        double algorithm = 1048576 / Double.parseDouble(row.get(5)) / 1e3;
        assertThat(Double.parseDouble(row.get(6))).isCloseTo(algorithm, within(0.01));
        assertThat(Double.parseDouble(row.get(7))).isCloseTo(1.5 * algorithm, within(0.01));
    }

    @Test
    void saysHowLongItWarmedUp() {
        assertThat(bench(2, 0, "barrier -n 1 --warmup-seconds 0"))
                .contains("# Warm-up              : 0.0 s (0 calls) at first", "raise --warmup-seconds");
        assertThat(bench(2, 0, "barrier -n 1 --warmup-seconds 0.01")).containsPattern("\\([1-9]\\d* calls\\) at first");
    }

    @Test
    void jsonStandsAloneOnStandardOutput() {
        assertThat(bench(2, 0, "allgather -b 64 -e 128 -n 1 -w 0 -z -J"))
                .startsWith("{\"version\": 1, \"operation\": \"allgather\", \"ranks\": 2")
                .contains("{\"size\": 128, \"count\": 16, \"out_of_place\": {\"time\": ", "\"p99\"")
                .doesNotContain("#");
    }

    @ParameterizedTest
    @CsvSource({
        "allreduc, expected one of",
        "bcast -b 2K -e 1K, -b is larger",
        "bcast -r 2, the root must",
        "bcast -b 1X, expected a size",
        "bcast -J no/such/folder.json, cannot write no/such/folder.json",
        "bcast -d double -b 15G -e 15G, do not fit",
        "bcast -i 1, more than 10000 sizes"
    })
    void aBadOptionIsReportedOnce(String line, String message) {
        assertThat(bench(2, 2, line)).containsOnlyOnce(message);
    }

    private static String bench(int ranks, int status, String line) {
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes, true, UTF_8);
        Rankwire.run(
                ranks,
                world -> assertThat(new Bench().execute(world, out, out, line.split(" ")))
                        .as(() -> bytes.toString(UTF_8))
                        .isEqualTo(status));
        return bytes.toString(UTF_8);
    }
}
