package io.rankwire.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That the comparison with a real Open MPI runs. Its times mean nothing here. */
@Tag("testbed")
class CompareTest {
    @TempDir
    Path output;

    @Test
    void bothSidesTakeTheirTurnsAtEachCell() {
        assertThat(compare("grid", "rewrite", "--operations", "allreduce", "--sizes", "8,66K", "--memory", "heap"))
                .containsPattern("\\| allreduce \\| 2\\*? \\| 8( \\| [\\d.]+){3} \\|")
                .containsPattern("\\| allreduce \\| 2\\*? \\| 67584( \\| [\\d.]+){3} \\|")
                .containsPattern("geometric mean [\\d.]+ of 2")
                .containsPattern("Rewritten input, geometric mean\\*? \\| [\\d.]+ \\|");
        assertThat(output.resolve("performance.svg")).content().contains("allreduce, 2 ranks");
    }

    @Test
    void partsThatRunOneAtATimeShareTheDataFile() {
        assertThat(compare("jobs"))
                .containsPattern("Whole job: 20000 x allreduce of 8 B on 2 ranks\\*? \\| [\\d.]+ \\|");
        compare("curve");
        assertThat(output.resolve("performance.csv"))
                .content()
                .containsOnlyOnce("part,operation")
                .contains("\njobs,allreduce,20000,2,", "\ncurve,allreduce,1,2,", "\ncurve,allreduce,1048576,2,");
        assertThat(output.resolve("warm-up.svg")).content().contains("allReduce of 8 B on 2 ranks", "<polyline");
    }

    private String compare(String... arguments) {
        return Command.of(Command.CHECKOUT.resolve("benchmarks/compare").toString())
                .args(arguments)
                .args("--ranks", "2", "--rounds", "2", "--modes", "default", "--output", output.toString())
                .onHosts(1)
                .run()
                .succeeded()
                .out();
    }
}
