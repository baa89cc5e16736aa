package io.rankwire.launcher;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The folder of jars that {@code jrun} runs from, and takes its ranks' class path from. */
public record Library(Path folder) {
    private static final String CORE = "rankwire-core.jar";
    private static final String MPI = "rankwire-mpi-";
    private static final String LAUNCHER = "rankwire-launcher.jar";

    /** The jars that only {@code jrun}'s own programs need, by the start of their names. */
    private static final List<String> TOOLS = List.of(
            "rankwire-benchmarks", "picocli", "HdrHistogram", "jmh-", "jopt-simple", "commons-math3", "snakeyaml");

    public static Library installed() {
        try {
            Path jar = Path.of(Library.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return new Library(Objects.requireNonNull(jar.getParent()));
        } catch (URISyntaxException impossible) {
            throw new AssertionError(impossible);
        }
    }

    public static String version() {
        return Objects.requireNonNullElse(Library.class.getPackage().getImplementationVersion(), "unknown");
    }

    public Path core() {
        return folder.resolve(CORE);
    }

    Path launcher() {
        return folder.resolve(LAUNCHER);
    }

    /** All that an agent needs. */
    public List<Path> agentJars() {
        return List.of(core(), launcher());
    }

    /** Rankwire's own jars for a rank: core first, and one dialect of the {@code mpi} package last. */
    public List<Path> ownJars(Api api) throws IOException {
        Stream<Path> others = jars().stream()
                .filter(jar -> isOwn(jar)
                        && !isTool(jar)
                        && !isMpi(jar)
                        && !agentJars().contains(jar));
        Stream<Path> mpi = Stream.of("common", api.name().toLowerCase(Locale.ROOT))
                .map(name -> folder.resolve(MPI + name + ".jar"));
        return Stream.of(Stream.of(core()), others, mpi).flatMap(jars -> jars).toList();
    }

    /** What Rankwire's jars depend on. */
    public List<Path> dependencies() throws IOException {
        return jars().stream().filter(jar -> !isOwn(jar) && !isTool(jar)).toList();
    }

    public List<Path> toolJars() throws IOException {
        return jars().stream().filter(Library::isTool).toList();
    }

    /** The version, and a checksum of the classes, which is the same wherever and whenever they were built. */
    public String build() throws IOException {
        long sum = 0;
        for (Path jar : agentJars()) {
            try (var zip = new ZipFile(jar.toFile())) {
                sum += zip.stream()
                        .filter(entry -> entry.getName().endsWith(".class"))
                        .mapToLong(ZipEntry::getCrc)
                        .sum();
            }
        }
        return version() + " (build " + Long.toHexString(sum) + ")";
    }

    private List<Path> jars() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    private static boolean isOwn(Path jar) {
        return jar.getFileName().toString().startsWith("rankwire-");
    }

    private static boolean isMpi(Path jar) {
        return jar.getFileName().toString().startsWith(MPI);
    }

    private static boolean isTool(Path jar) {
        return TOOLS.stream().anyMatch(jar.getFileName().toString()::startsWith);
    }
}
