package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Ports;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bootstrap's threads, while the program has filled the heap. */
@Tag("testbed") // For its time.
class FullHeapTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--no-tls", "--tls"})
    void aRankHearsOfEndsThatCameMeanwhile(String encryption) {
        Result result = Command.jrun("-n", "3", encryption, "-Xmx32m")
                .program(FullHeap.class, "caught", folder.resolve("mark").toString())
                .run();
        assertThat(result.succeeded().lines()).containsExactly("lost [1]", "lost [2]");
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCoordinatorLosesNoFrame(boolean tls) throws IOException {
        int port = Ports.free();
        try (Running closing = pod(1, port, tls).start();
                Running dying = pod(2, port, tls).start()) {
            Result result = pod(0, port, tls).run();
            assertThat(result.succeeded().lines()).containsExactly("lost [1]", "lost [2]");
            assertThat(result.err()).doesNotContain("OutOfMemoryError");
            closing.finish().succeeded();
            dying.finish().succeeded();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void anUncaughtErrorIsShownThoughTheHeapStaysFull(String collector) {
        Result result = Command.jrun("-n", "2", "-Xmx32m", collector)
                .program(FullHeap.class, "uncaught")
                .run();
        assertThat(result.exitedWith(1).err())
                .contains("rank 0", "OutOfMemoryError")
                .doesNotContain("rank 1");
    }

    private Command pod(int rank, int port, boolean tls) {
        return Command.of()
                .java(FullHeap.class, "caught", folder.resolve("mark").toString())
                .env("JDK_JAVA_OPTIONS", "-Xmx32m")
                .env("RANKWIRE_RANK", rank)
                .env("RANKWIRE_SIZE", 3)
                .env("RANKWIRE_TLS", tls)
                .env("RANKWIRE_COORDINATOR", "127.0.0.1:" + port)
                .env("RANKWIRE_SECRET", "sixteen characters");
    }
}
