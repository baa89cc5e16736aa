package io.rankwire.system.mpi;

import static io.rankwire.system.mpi.DialectsTest.program;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Spawning, ports and names in Open MPI's dialect. */
@Tag("testbed")
@Timeout(120)
class BetweenJobsTest {
    @TempDir
    Path cache;

    @Test
    void aJobSpawnsAnotherAndOutlivesOneThatCannotStart() {
        assertThat(family("parent", "2")
                        .run()
                        .succeeded()
                        .saidOnce("could not find or load main class")
                        .lines())
                .containsExactlyInAnyOrder("parent is done", "parent is done", "child is done", "child is done");
    }

    @Test
    void twoJobsMeetUnderAName() throws IOException {
        try (Running server = family("server", "1").start().awaitOut("published", 1)) {
            assertThat(Files.getPosixFilePermissions(names().getFirst()))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            family("client", "1").run().succeeded();
            server.finish().succeeded();
        }
        assertThat(names()).isEmpty();
    }

    @Test
    void theNameOfAKilledJobIsUnknown() throws IOException {
        try (Running server = family("server", "1").start().awaitOut("published", 1)) {
            server.signal("TERM").finish();
        }
        family("stranger", "1").run().succeeded();
        assertThat(names()).isEmpty();
    }

    private Command family(String part, String ranks) {
        return program("openmpi", "Family", "-n", ranks).args(part).env("XDG_CACHE_HOME", cache);
    }

    private List<Path> names() throws IOException {
        try (Stream<Path> files = Files.list(cache.resolve("rankwire/names"))) {
            return files.toList();
        }
    }
}
