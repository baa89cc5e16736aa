package io.rankwire.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Rankwire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JvmFlagsTest {
    @Test
    void sharesTheMachine() {
        assertThat(JvmFlags.defaults("", new JvmFlags.Share(1, 4, 1, false), false))
                .contains("-XX:MaxRAMPercentage=15.0000", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1");
        assertThat(JvmFlags.defaults("", new JvmFlags.Share(1, 4, 2, false), false))
                .contains("-XX:+UseParallelGC");
    }

    @Test
    void theHeapsOfASmallContainerFitIntoIt() throws Exception {
        var java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        java.command().addAll(JvmFlags.defaults("", new JvmFlags.Share(1, 16, 1, true), false));
        java.command().addAll(List.of("-XX:MaxRAM=1g", "-XX:+PrintCommandLineFlags", "-version"));
        String flags = java.start().inputReader().readAllAsString();
        long heapBytes = Long.parseLong(flags.replaceFirst("(?s).*-XX:MaxHeapSize=(\\d+).*", "$1"));
        assertThat(16 * heapBytes).isBetween(512L << 20, 700L << 20);
    }

    @Test
    void leavesTheUsersChoicesAlone() {
        assertThat(JvmFlags.defaults(
                        "-Xmx1g -XX:+UseZGC -XX:ActiveProcessorCount=9", new JvmFlags.Share(1, 4, 1, false), false))
                .noneMatch(flag -> flag.matches(".*(RAM|GC|Processor).*"));
    }

    @Test
    void onlyTheLibraryIsCompiledByRulesOfItsOwn() {
        for (boolean oversubscribed : new boolean[] {false, true}) {
            assertThat(JvmFlags.defaults("", new JvmFlags.Share(1, 4, 1, oversubscribed), false))
                    .noneMatch(flag -> flag.contains("Tier"))
                    .anyMatch(
                            flag -> flag.contains(oversubscribed ? "MaxNodeLimit,io.rankwire" : "Scaling,io.rankwire"));
        }
    }

    /** The JVM passes over a pattern that matches nothing without a word. */
    @Test
    void eachCompileCommandNamesAMethodThatExists() throws Exception {
        Path core = Path.of(Rankwire.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> patterns = JvmFlags.defaults("", new JvmFlags.Share(1, 2, 1, true), false).stream()
                .filter(flag -> flag.startsWith("-XX:CompileCommand=") && flag.contains("::"))
                .map(flag -> flag.split(",", -1)[1])
                .toList();
        try (FileSystem jar = Files.isDirectory(core) ? null : FileSystems.newFileSystem(core)) {
            Path library = jar == null ? core : jar.getPath("/");
            Path jdk = Path.of(URI.create("jrt:/java.base"));
            assertThat(patterns)
                    .isNotEmpty()
                    .allMatch(pattern -> exists(pattern.startsWith("io.rankwire.") ? library : jdk, pattern));
            assertThat(exists(library, "io.rankwire.internal.*::noSuchMethod")).isFalse();
        }
    }

    private static boolean exists(Path root, String pattern) {
        String[] typeAndMethod = pattern.replace("$", "\\$").replace("*", ".*").split("::", -1);
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                if (!root.relativize(file).toString().matches(typeAndMethod[0] + "\\.class")) continue;
                if (ClassFile.of().parse(file).methods().stream()
                        .anyMatch(method -> method.methodName().stringValue().matches(typeAndMethod[1]))) return true;
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
