package io.rankwire.system.mpi;

import static io.rankwire.system.mpi.DialectsTest.program;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds the expected results of the dialects' tests to what Open MPI and MPJ Express really do. */
@Tag("testbed")
@Timeout(120)
class OriginalsTest {
    private static final String MPJ = "/usr/share/mpj";

    /** {@link DialectsTest} requires the same table of Rankwire. */
    @Test
    void openMpiGivesTheTableOfEdgeCases(@TempDir Path folder) throws IOException {
        String edges = folder.resolve("edges").toString();
        Command.of(
                        "mpicc.openmpi",
                        "-o",
                        edges,
                        DialectsTest.EDGES.resolve("edges.c").toString())
                .run()
                .succeeded();
        // On a test host, since mpirun listens on every address.
        String table = Command.of(
                        "mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--wdir", folder.toString())
                .args("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "-n", "2", edges)
                .onHosts(1)
                .run()
                .succeeded()
                .out();
        assertThat(table).isEqualTo(Files.readString(DialectsTest.EDGES.resolve("edges.txt")));
    }

    @Test
    void mpjExpressSeesTheSameValues() {
        // Debian's mpjrun cannot find log4j. This is the command that it would run for ranks as threads.
        String jars = Stream.of("smpdev", "xdev", "mpjbuf", "loader2", "starter", "runtimecommon", "mpiExp")
                .map(name -> MPJ + "/lib/" + name + ".jar:")
                .reduce("", String::concat);
        List<String> original = Command.of(Command.JAVA, "-cp", jars + "/usr/share/java/log4j-1.2.jar")
                .args("runtime.starter.MulticoreStarter", ".", "4", "smpdev", "useLocalLoader")
                .args(DialectsTest.classPath("mpj"), DialectsTest.SUITES + "Comparison")
                .env("MPJ_HOME", MPJ)
                .run()
                .succeeded()
                .lines();
        assertThat(original).filteredOn(line -> line.startsWith("rank ")).hasSize(4);
        assertThat(program("mpj", "Comparison", "-n", "4").run().succeeded().lines())
                .containsExactlyInAnyOrderElementsOf(original);
    }
}
