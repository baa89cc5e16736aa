package io.rankwire.launcher;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where {@code jrun} keeps what makes the next start quicker. With {@code JRUN_CACHE=off} it adds nothing there. */
public final class Caches {
    private Caches() {}

    /** An ahead-of-time cache, if the {@code jrun} script has made it for this build and JDK. */
    public static Optional<Path> aot(Library library, String name) {
        Path beside = library.folder().resolveSibling("cache");
        long built = library.launcher().toFile().lastModified();
        for (Path folder : List.of(beside, Path.of(ofUser() + File.separator + beside))) {
            Path file = folder.resolve(System.getProperty("java.version")).resolve(name);
            if (file.toFile().lastModified() > built) return Optional.of(file);
        }
        return Optional.empty();
    }

    /** The folder for compiled source programs. */
    public static Optional<Path> sources() {
        return "off".equals(System.getenv("JRUN_CACHE")) ? Optional.empty() : Optional.of(ofUser().resolve("sources"));
    }

    private static Path ofUser() {
        String given = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (given.isEmpty() ? Path.of(home, ".cache") : Path.of(given)).resolve("rankwire");
    }
}
