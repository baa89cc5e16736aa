package io.rankwire.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** That the comparison with a real Open MPI runs. Its times mean nothing here. */
@Tag("testbed")
class CompareTest {
    @Test
    void bothSidesTakeTheirTurnsAtEachCell() {
        Result result = Command.of(
                        Command.CHECKOUT.resolve("benchmarks/compare").toString())
                .args("--ranks", "2", "--operations", "allreduce", "--sizes", "8,66K", "--memory", "heap")
                .args("--rounds", "2")
                .onHosts(1)
                .run();
        assertThat(result.succeeded().out())
                .containsPattern("\\| allreduce \\| 2 \\| 8( \\| [\\d.]+){3} \\|")
                .containsPattern("\\| allreduce \\| 2 \\| 67584( \\| [\\d.]+){3} \\|")
                .containsPattern("geometric mean [\\d.]+ of 2");
    }
}
