package io.rankwire.system.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the suites of the two mpi packages, which are compiled in their own modules, as real jobs. */
class DialectsTest {
    static final String SUITES = "io.rankwire.mpi.suites.";
    static final Path EDGES = Command.CHECKOUT.resolve("compat/openmpi/src/test/c");

    @ParameterizedTest
    @CsvSource({
        "openmpi, -n 2",
        "openmpi, -n 4",
        "mpj, -n 2 --stage",
        "mpj, -n 4 --virtual-hosts 2",
        "mpj, -n 4 --transports sim"
    })
    @Tag("testbed") // For its time.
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
        suites(api, "-n", "2")
                .args("fatal")
                .run()
                .exitedWith(6)
                .saidOnce("MPI_ERR_RANK: there is no rank 99")
                .saidOnce("Suites.main(");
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

    @Test
    @Timeout(60)
    void aProgramRunsWithTheDialectOnTheModulePath(@TempDir Path folder) throws IOException {
        Path info = Files.writeString(
                folder.resolve("module-info.java"), "module app { requires io.rankwire.mpi.openmpi; }");
        Path source = Files.writeString(folder.resolve("Hello.java"), """
        package p;
        import mpi.*;
        public class Hello {
            public static void main(String[] args) throws MPIException {
                MPI.Init(args);
                IO.println(MPI.COMM_WORLD.getRank() + " with " + MPI.class.getModule());
                MPI.Finalize();
            }
        }
        """);
        String library = Command.library();
        String classes = folder.resolve("app").toString();
        String[] options = {"-p", library, "-d", classes, info.toString(), source.toString()};
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, options))
                .isZero();
        // As a module, and as a class that jrun's own main method calls, to which the dialect's module is not open.
        for (Command job : List.of(
                Command.jrun("-n", "2", "-p", classes, "-m", "app/p.Hello"),
                Command.jrun("-n", "2", "-p", library, "--add-modules", "io.rankwire.mpi.openmpi")
                        .args("-cp", classes, "p.Hello"))) {
            assertThat(job.run().succeeded().lines())
                    .containsExactlyInAnyOrder(
                            "0 with module io.rankwire.mpi.openmpi", "1 with module io.rankwire.mpi.openmpi");
        }
    }

    @Test
    void theEdgeCasesEndAsInOpenMpi(@TempDir Path folder) throws IOException {
        assertThat(program("openmpi", "EdgeTable", "-n", "2")
                        .in(folder)
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo(Files.readString(EDGES.resolve("edges.txt")));
    }

    @Test
    void mpjExpressesClusterDevicesTakeTheFileNamedMachines(@TempDir Path folder) throws IOException {
        Command.jrun("-dev", "niodev", "--dry-run")
                .in(folder)
                .run()
                .exitedWith(2)
                .saidOnce("machines: no such file");
        Files.writeString(folder.resolve("machines"), "# cluster\r\nnode1\r\n\r\n192.0.2.2 \r\n");
        for (String option : List.of("-dev niodev", "-machinesfile machines")) {
            assertThat(Command.jrun(option.split(" ", -1))
                            .args("-np", "4", "--dry-run")
                            .in(folder)
                            .run()
                            .succeeded()
                            .lines())
                    .map(line -> line.replaceFirst(".*\\s", ""))
                    .containsExactly("node1", "node1", "192.0.2.2", "192.0.2.2");
        }
    }

    static Command program(String api, String name, String... options) {
        return Command.jrun(options).args("--api", api, "--timeout", "100s", "-cp", classPath(api), SUITES + name);
    }

    static String classPath(String api) {
        return Command.CHECKOUT.resolve("compat/" + api + "/target/test-classes") + ":"
                + Command.CHECKOUT.resolve("compat/common/target/test-classes");
    }

    private static Command suites(String api, String... options) {
        return program(api, api.equals("mpj") ? "MpjSuites" : "OpenMpiSuites", options);
    }
}
