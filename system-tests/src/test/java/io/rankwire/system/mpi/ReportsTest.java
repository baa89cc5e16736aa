package io.rankwire.system.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reports name the program's line, even if its package is named as the library's. */
@Tag("testbed")
@Timeout(120)
class ReportsTest {
    @ParameterizedTest
    @ValueSource(strings = {"mpi", "mpi.demo"})
    void anErrorAndADeadlock(String name, @TempDir Path folder) throws IOException {
        Path source =
                Files.createDirectories(folder.resolve(name.replace('.', '/'))).resolve("Wrong.java");
        Files.writeString(source, """
        package %s;
        import mpi.*;
        public class Wrong {
            public static void main(String[] args) throws MPIException {
                MPI.Init(args);
                MPI.COMM_WORLD.recv(new byte[1], 1, MPI.BYTE, 1 - MPI.COMM_WORLD.getRank(), 3);
            }
        }
        """.formatted(name));
        String line = name + ".Wrong.main(Wrong.java:6)";
        Command.jrun("-n", "1", source.toString()).run().exitedWith(6).saidOnce("at " + line);
        assertThat(Command.jrun("-n", "2", source.toString())
                        .run()
                        .exitedWith(125)
                        .err())
                .contains(line)
                .doesNotContain("Messages.java");
    }

    @Test
    void theHandlerThatAbortsEndsTheJob() {
        DialectsTest.program("openmpi", "OpenMpiSuites", "-n", "2")
                .args("ERRORS_ABORT")
                .run()
                .exitedWith(6)
                .saidOnce("MPI_ERR_RANK");
    }

    /** As under {@code java}: main is the outermost frame, its thread's handler gets what it throws, and the status is 1. */
    @ParameterizedTest
    @CsvSource({"1, static void main(String... args)", "2, void main()"})
    void aProgramHasItsStackToItself(String ranksPerJvm, String main, @TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Bare.java"), """
        public class Bare {
            %s throws Exception {
                mpi.MPI.Init(new String[0]);
                Thread.currentThread().setUncaughtExceptionHandler(
                        (thread, e) -> IO.println(thread.getName() + " " + java.util.List.of(e.getStackTrace())));
                mpi.MPI.Finalize();
                throw new Exception();
            }
        }
        """.formatted(main));
        assertThat(Command.jrun("-n", ranksPerJvm, "--ranks-per-jvm", ranksPerJvm, source.toString())
                        .run()
                        .exitedWith(1)
                        .lines())
                .isNotEmpty()
                .allMatch(line -> line.matches("main \\[[^,]*Bare.main\\(Bare.java:7\\)]"));
    }
}
