package io.rankwire.transport.aeron;

import io.aeron.driver.buffer.LogFactory;
import io.aeron.driver.buffer.RawLog;
import io.rankwire.internal.os.MemoryFile;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the files behind the driver's logs. They are memory files, which have no name and take no room on any file
 * system, or failing that temporary files. Either kind is needed only until the client has mapped it too.
 */
final class LogFiles implements LogFactory {
    private static final String LABEL = "rankwire-aeron";

    private final Shelter shelter;
    private final List<MemoryFile> memoryFiles = new ArrayList<>();
    private final List<File> temporaryFiles = new ArrayList<>();

    /** Null for memory files. */
    private final @Nullable Path folder;

    LogFiles(@Nullable Path folder, Shelter shelter) {
        this.folder = folder;
        this.shelter = shelter;
    }

    static LogFiles of(Settings settings, Shelter shelter) {
        if (hasMemoryFiles()) return new LogFiles(null, shelter);
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        return new LogFiles(settings.find(NetworkSettings.AERON_DIR).orElse(temporary), shelter);
    }

    @Override
    public RawLog newPublication(long id, int termBytes, boolean sparse) {
        return newLog(termBytes);
    }

    @Override
    public RawLog newImage(long id, int termBytes, boolean sparse) {
        return newLog(termBytes);
    }

    /** The mappings stay valid. A system that cannot delete a mapped file keeps it until {@link #close}. */
    void releaseFiles() {
        memoryFiles.forEach(MemoryFile::close);
        memoryFiles.clear();
        temporaryFiles.removeIf(File::delete);
    }

    @Override
    public void close() {
        releaseFiles();
    }

    private RawLog newLog(int termBytes) {
        try {
            return shelter.call(() -> new Log(newFile(), termBytes));
        } catch (IOException e) {
            String remedy =
                    folder == null ? "" : "; set " + NetworkSettings.AERON_DIR.variable() + " to another folder";
            throw new UncheckedIOException(
                    "cannot put a log of " + ((3 * termBytes) >> 10) + " KiB in " + (folder == null ? "memory" : folder)
                            + " (" + e + ")" + remedy,
                    e);
        }
    }

    private Path newFile() throws IOException {
        if (folder == null) {
            memoryFiles.add(MemoryFile.create(LABEL));
            return memoryFiles.getLast().path();
        }
        Path file = Files.createTempFile(folder, LABEL + "-", ".log");
        temporaryFiles.add(file.toFile());
        return file;
    }

    /** A sandbox may forbid them, or hide the {@code /proc} through which they are opened. */
    private static boolean hasMemoryFiles() {
        if (!Platform.LINUX) return false;
        try (MemoryFile trial = MemoryFile.create(LABEL)) {
            return Files.isWritable(trial.path());
        } catch (IOException e) {
            return false;
        }
    }
}
