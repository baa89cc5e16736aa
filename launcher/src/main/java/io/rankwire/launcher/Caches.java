package io.rankwire.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Where {@code jrun} keeps what makes the next start quicker. With {@code JRUN_CACHE=off} it adds nothing there. */
public final class Caches {
    private Caches() {}

    /** An ahead-of-time cache, if the {@code jrun} script has made it for this build and JDK. */
    public static Optional<Path> aot(Library library, String name) {
        Path beside = library.folder().resolveSibling("cache");
        for (Path folder : List.of(beside, Path.of(ofUser() + File.separator + beside))) {
            Path file = folder.resolve(System.getProperty("java.version")).resolve(name);
            if (file.toFile().isFile() && isCurrent(file.resolveSibling("stamp"), library)) return Optional.of(file);
        }
        return Optional.empty();
    }

    /** The folder for compiled source programs. */
    public static Optional<Path> sources() {
        return "off".equals(System.getenv("JRUN_CACHE")) ? Optional.empty() : Optional.of(ofUser().resolve("sources"));
    }

    /** Replaces a file whole, for its owner alone to read. {@code createTempFile} would load {@code SecureRandom}. */
    public static void store(Path file, byte[] bytes) throws IOException {
        Path draft = file.resolveSibling("new-" + HexFormat.of().formatHex(Entropy.bytes(Long.BYTES)));
        Files.createDirectories(draft.toAbsolutePath().getParent(), permissions("rwx------"));
        Files.createFile(draft, permissions("rw-------"));
        try {
            Files.move(Files.write(draft, bytes), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static FileAttribute<?> permissions(String text) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
    }

    /** An agent starts without the script, so it reads the stamp too. That has a line for each jar: size, seconds and path. */
    private static boolean isCurrent(Path stamp, Library library) {
        try {
            List<String> lines = Files.readAllLines(stamp);
            for (String line : lines) {
                File jar = new File(library.folder().toFile(), line.substring(line.lastIndexOf('/') + 1));
                if (!line.equals(jar.length() + " " + jar.lastModified() / 1000 + " " + jar)) return false;
            }
            return !lines.isEmpty();
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static Path ofUser() {
        String given = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (given.isEmpty() ? Path.of(home, ".cache") : Path.of(given)).resolve("rankwire");
    }
}
