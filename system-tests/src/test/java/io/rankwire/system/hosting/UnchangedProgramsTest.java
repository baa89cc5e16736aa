package io.rankwire.system.hosting;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples and both dialects of the mpi package, with one, two and all ranks of a host in a JVM. */
@Tag("testbed")
class UnchangedProgramsTest {
    private static final String MPI =
            "--api %s -cp compat/%1$s/target/test-classes:compat/common/target/test-classes io.rankwire.mpi.suites.";

    /** Each program's words, and what it prints only once it has checked its own result. */
    private static final List<List<String>> PROGRAMS = List.of(
            List.of("examples/Tour.java", "tour ok"),
            List.of("examples/Pi.java", "pi is about 3.1415927"),
            List.of("examples/NasEp.java S", "VERIFIED"),
            List.of("examples/NasIs.java S", "VERIFIED"),
            List.of("examples/ConjugateGradients.java", "solved"),
            List.of("examples/Training.java", "as on one rank"),
            List.of("examples/TaskFarm.java", "78498 primes"),
            List.of("examples/Heat.java PICTURE", "ranks match one"),
            List.of(MPI.formatted("openmpi") + "OpenMpiSuites", "checks passed"),
            List.of(MPI.formatted("mpj") + "MpjSuites suites", "checks passed"));

    @ParameterizedTest
    @Timeout(300)
    @CsvSource({"1, 1", "1, 2", "1, host", "3, 1", "3, 2", "3, host"})
    void allPass(int hosts, String ranksPerJvm, @TempDir Path folder) {
        for (List<String> program : PROGRAMS) {
            // The suites know their results for 2 and 4 ranks.
            String hostList = program.getFirst().startsWith("--api") ? "node1:2,node2,node3" : "node1:3,node2:2,node3";
            Command command = Command.jrun("--ranks-per-jvm", ranksPerJvm, "--timeout", "90s")
                    .args(hosts == 1 ? new String[] {"-n", "4"} : new String[] {"-H", hostList});
            for (String word : program.getFirst().split(" ", -1))
                command.args(
                        word.equals("PICTURE") ? folder.resolve("plate.png").toString() : word);
            Result result = (hosts == 1 ? command : command.onHosts(hosts)).run();
            assertThat(result.succeeded().out()).as(program.getFirst()).contains(program.getLast());
        }
    }
}
