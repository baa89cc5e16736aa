package io.rankwire.transport.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aeron.driver.buffer.RawLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The temporary files of a system without memory files. */
class LogFilesTest {
    private static final int TERM_BYTES = 64 << 10;

    private final Shelter shelter = new Shelter("test");

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aLogOutlivesItsFile(@TempDir Path folder) throws IOException {
        try (var files = new LogFiles(folder, shelter);
                RawLog log = files.newImage(1, TERM_BYTES, true)) {
            log.termBuffers()[2].putByte(5, (byte) 7);
            assertThat(Files.readAllBytes(Path.of(log.fileName()))[2 * TERM_BYTES + 5])
                    .isEqualTo((byte) 7);
            files.releaseFiles();
            assertThat(folder).isEmptyDirectory();
            assertThat(log.sliceTerms()[2].get(5)).isEqualTo((byte) 7);
        }
    }

    @Test
    void aFolderThatTakesNoFileIsNamedWithTheRemedy(@TempDir Path folder) {
        try (var files = new LogFiles(folder.resolve("missing"), shelter)) {
            assertThatThrownBy(() -> files.newPublication(1, TERM_BYTES, true))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContainingAll("192 KiB", "missing", "RANKWIRE_AERON_DIR");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void lackOfRoomShowsBeforeAnythingIsMapped() {
        assertThatIOException()
                .isThrownBy(() -> new Log(Path.of("/dev/full"), TERM_BYTES))
                .withMessageContaining("No space");
    }
}
