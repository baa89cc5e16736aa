package io.rankwire.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The portable segment, without single copies. */
class FileBackedContractTest extends ShmContractTest {
    @TempDir
    Path folder;

    @Override
    protected Map<String, String> settings() {
        return Map.of("RANKWIRE_SHM_DIR", folder.toString(), "RANKWIRE_SINGLE_COPY", "false");
    }

    @Override
    protected boolean hasRemoteMemory() {
        return false;
    }

    @Test
    void theFileIsGoneOnceAllRanksHaveMappedIt() throws Exception {
        greet();
        assertThat(folder).isEmptyDirectory();
    }
}
