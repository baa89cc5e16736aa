package io.rankwire.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real verbs, in one boot of a kernel that has a Soft-RoCE device. */
@Tag("testbed")
class SoftRoceTest {
    private static final String SUITES = "io.rankwire.rdma.internal.ibverbs.DeviceSuites$";

    @Test
    @Timeout(600)
    void theSuitesAndAJobOfThreeProcessesPass(@TempDir Path folder) throws Exception {
        var compiler = javax.tools.ToolProvider.getSystemJavaCompiler();
        assertThat(compiler.run(
                        null,
                        null,
                        null,
                        "-cp",
                        Command.library(),
                        "-d",
                        folder.toString(),
                        Command.CHECKOUT.resolve("examples/Tour.java").toString()))
                .isZero();
        String script = """
                set -e
                "$1" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED -cp "$2" "$3" "$4Verbs" "$4Lanes"
                JRUN_CACHE=off ./jrun -v -n 3 --transports rdma -XX:TieredStopAtLevel=1 -cp "$5" Tour
                """;
        Path console = folder.resolve("console");
        var builder = new ProcessBuilder(
                "testbeds/with-softroce",
                "bash",
                "-c",
                script,
                "bash",
                Command.JAVA,
                System.getProperty("java.class.path"),
                Suites.class.getName(),
                SUITES,
                folder.toString());
        builder.environment().putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "SOFTROCE_SECONDS", "480"));
        int status = builder.directory(Command.CHECKOUT.toFile())
                .redirectErrorStream(true)
                .redirectOutput(console.toFile())
                .start()
                .waitFor();
        String output = Files.readString(console, StandardCharsets.ISO_8859_1);
        assertThat(output)
                .containsPattern("Verbs passed (\\d\\d+) of \\1")
                .containsPattern("Lanes passed (\\d\\d+) of \\1")
                .contains("rdma/rxe0:1 to 1-2", "tour ok");
        assertThat(status).isZero();
    }
}
