package io.rankwire.system.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the suites of the two mpi packages, which are compiled in their own modules, as real jobs. */
class DialectsTest {
    @ParameterizedTest
    @CsvSource({
        "openmpi, -n 2",
        "openmpi, -n 4",
        "mpj, -n 2 --stage",
        "mpj, -n 4 --virtual-hosts 2",
        "mpj, -n 4 --transports sim"
    })
    void everyCheckPassesOnEveryRank(String api, String options) {
        String[] words = options.split(" ", -1);
        Result result = suites(api, words)
                .args(api.equals("mpj") ? new String[] {"suites"} : new String[0])
                .run()
                .succeeded();
        assertThat(result.lines())
                .filteredOn(line -> line.matches("[1-9]\\d+ checks passed"))
                .hasSize(Integer.parseInt(words[1]));
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpj"})
    void abortAndFatalErrorsEndTheJob(String api) {
        suites(api, "-n", "2").args("abort").run().exitedWith(42);
        suites(api, "-n", "2").args("fatal").run().exitedWith(6).saidOnce("MPI_ERR_RANK: there is no rank 99");
    }

    @Test
    void aSourceFileCompilesAgainstTheChosenDialect(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Hello.java"), """
        import mpi.*;
        void main(String[] args) {
            IO.println(args[0] + " " + List.of(MPI.Init(args)) + " " + MPI.COMM_WORLD.Rank());
            MPI.Finalize();
        }
        """);
        assertThat(Command.jrun("-n", "2", "--api", "mpj", source.toString(), "own")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("0 [own] 0", "1 [own] 1");
        assertThat(Command.library()).contains("rankwire-mpi-openmpi").doesNotContain("rankwire-mpi-mpj");
        assertThat(Command.jrun("classpath", "--api", "mpj").run().succeeded().out())
                .contains("rankwire-mpi-mpj")
                .doesNotContain("rankwire-mpi-openmpi");
    }

    private static Command suites(String api, String... options) {
        String classPath = "compat/" + api + "/target/test-classes:compat/common/target/test-classes";
        return Command.jrun(options)
                .args("--api", api, "--timeout", "100s", "-cp", classPath)
                .args("io.rankwire.mpi.suites." + (api.equals("mpj") ? "MpjSuites" : "OpenMpiSuites"));
    }
}
