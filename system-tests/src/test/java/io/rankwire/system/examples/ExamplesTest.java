package io.rankwire.system.examples;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
    @ParameterizedTest
    @CsvSource({
        "NasEp.java S, 3, VERIFIED",
        "NasIs.java s, 5, VERIFIED",
        "NasIs.java W, 1, VERIFIED",
        "ConjugateGradients.java, 3, solved",
        "Training.java, 3, as on one rank",
        "TaskFarm.java, 4, '78498 primes; workers lost: 0'",
        "TaskFarm.java, 1, 78498 primes"
    })
    void eachChecksItsOwnResult(String program, String ranks, String verdict) {
        Result result =
                jrun("-n", ranks).args(("examples/" + program).split(" ", -1)).run();
        assertThat(result.succeeded().out()).contains(verdict);
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Training.java, as on one rank", "TaskFarm.java, '78498 primes; workers lost: 1, taken in: 1'"})
    void twoSurviveACrash(String program, String verdict) {
        Result result = jrun("-n", "3", "--on-failure", "replace", "examples/" + program, "crash")
                .run();
        assertThat(result.succeeded().saidOnce("exited with status 9").out()).contains(verdict);
    }

    @Test
    void theHeatHasSpreadIntoTheRing(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("a plate.png");
        assertThat(jrun("-n", "6", "examples/Heat.java", file.toString())
                        .run()
                        .succeeded()
                        .out())
                .contains("6 ranks match one");
        var picture = ImageIO.read(file.toFile());
        assertThat(IntStream.of(0, 110, 70).map(x -> picture.getRGB(x, 110) >> 16 & 255))
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
