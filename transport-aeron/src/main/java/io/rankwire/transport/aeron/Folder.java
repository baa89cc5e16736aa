package io.rankwire.transport.aeron;

import io.rankwire.internal.bootstrap.Secrets;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.TransportContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.agrona.IoUtil;

/**
 * The driver's private folder, which exists only while a file is being made. Driver and client are in one process, so a
 * file can go as soon as both have mapped it, and a rank that is killed leaves nothing.
 */
final class Folder {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    /** The driver's own files, generously. */
    private static final long FIXED_BYTES = 8 << 20;

    private final Path root;
    private boolean exists;

    Folder(TransportContext context, Settings settings, Sizes sizes) {
        long neighbours = IntStream.range(0, context.size())
                .filter(rank -> context.singleMachine() || context.hostOf(rank) == context.hostOf(context.rank()))
                .count();
        long bytes = neighbours * (FIXED_BYTES + (context.size() - 1L) * Sizes.TERMS_PER_PEER * sizes.termBytes());
        // Twice, for a second rail and for others' use: touching a page that does not fit is fatal.
        boolean fits = Files.isWritable(SHARED_MEMORY) && SHARED_MEMORY.toFile().getUsableSpace() > 2 * bytes;
        root = settings.find(NetworkSettings.AERON_DIR)
                .orElse(fits ? SHARED_MEMORY : Path.of(System.getProperty("java.io.tmpdir")))
                .resolve("rankwire-aeron-" + HexFormat.of().formatHex(Secrets.random(), 0, 8));
    }

    /** One level down, since the driver replaces its folder with one that others may read. */
    Path driverPath() {
        return root.resolve("driver");
    }

    void create() throws IOException {
        if (exists) return;
        if (root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectory(
                    root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectory(root);
        }
        exists = true;
        Files.createDirectories(driverPath().resolve("publications"));
        Files.createDirectories(driverPath().resolve("images"));
    }

    /** A system that cannot delete mapped files keeps them until the call after the driver has closed. */
    void remove() {
        if (!exists) return;
        IoUtil.delete(root.toFile(), true);
        exists = Files.exists(root);
    }
}
