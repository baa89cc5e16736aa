package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What makes the next start quicker never changes what a job does. */
class CacheTest {
    @TempDir
    Path folder;

    @Test
    void aSourceIsCompiledAgainOnlyWhenSomethingThatItUsesHasChanged() throws IOException {
        Files.writeString(folder.resolve("Main.java"), "class Main { void main() { IO.println(util.Word.TEXT); } }");
        Path word = Files.createDirectory(folder.resolve("util")).resolve("Word.java");
        Files.writeString(word, "package util; public class Word { public static final String TEXT = \"one\"; }");
        assertThat(runSource()).isEqualTo("one\n");
        Object first = entryKey();
        assertThat(runSource()).isEqualTo("one\n");
        assertThat(entryKey()).isEqualTo(first);

        FileTime time = Files.getLastModifiedTime(word);
        Files.setLastModifiedTime(Files.writeString(word, Files.readString(word).replace("one", "two")), time);
        assertThat(runSource()).isEqualTo("two\n");

        byte[] damaged = Files.readAllBytes(entry());
        damaged[damaged.length - 40] ^= 1;
        Files.write(entry(), damaged);
        assertThat(runSource()).isEqualTo("two\n");
    }

    @Test
    void classFilesBesideTheSourcesAreNotUsed() throws IOException {
        Path limits = Files.writeString(folder.resolve("Limits.java"), "class Limits { static final int N = 100; }");
        Path solver = Files.writeString(
                folder.resolve("Solver.java"), "class Solver { static int n() { return Limits.N; } }");
        Files.setLastModifiedTime(solver, FileTime.fromMillis(1_000_000));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, limits.toString(), solver.toString()))
                .isZero();
        Files.writeString(limits, Files.readString(limits).replace("100", "200"));
        Files.writeString(folder.resolve("Main.java"), "void main() { IO.println(Solver.n()); }");
        assertThat(runSource()).isEqualTo("200\n");
    }

    @Test
    void packagesAreOpenedAndTheCacheStaysInUse() throws IOException {
        Files.writeString(folder.resolve("Main.java"), """
                void main() {
                    Module base = Object.class.getModule(), own = getClass().getModule();
                    IO.println(base.isOpen("java.nio", own) + " " + base.isExported("sun.nio.ch", own) + " "
                            + base.isOpen("sun.nio.ch", own));
                }""");
        String out = jrun().args(
                        "--add-opens",
                        "java.base/java.nio=ALL-UNNAMED",
                        "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED")
                .args("-XX:+UseG1GC", "-Xlog:class+load", "Main.java")
                .run()
                .succeeded()
                .out();
        assertThat(out)
                .contains("\ntrue true false\n", "io.rankwire.internal.control.RankMain source: shared objects file");
    }

    @Test
    void aRankJoinsWithClassesFromTheCache() throws IOException {
        Files.writeString(folder.resolve("Main.java"), "void main() { io.rankwire.Rankwire.join().close(); }");
        assertThat(jrun().args("-Xlog:class+load", "Main.java")
                        .run()
                        .succeeded()
                        .lines())
                .filteredOn(line -> line.contains("io.rankwire.internal.job.") || line.contains(".Bootstraps "))
                .isNotEmpty()
                .allMatch(line -> line.contains("shared objects file"));
    }

    @Test
    void aShortJobRunsTheLibraryUnprofiled() throws IOException {
        Files.writeString(folder.resolve("Main.java"), """
                import io.rankwire.*;
                void main() {
                    try (Job job = Rankwire.join()) {
                        for (int i = 0; i < 5000; i++) job.world().barrier();
                    }
                }
                """);
        List<String> lines = jrun().args(
                        "--bind-to", "core", "-XX:-BackgroundCompilation", "-Xlog:jit+compilation=debug", "Main.java")
                .run()
                .succeeded()
                .lines();
        assertThat(lines)
                .filteredOn(line -> line.contains("EngineLock::tryLock"))
                .isNotEmpty()
                .allMatch(line -> line.matches(".* 2 +io.rankwire.*"));
    }

    @Test
    @Tag("testbed")
    @Timeout(180)
    void aLongJobLoadsTheVectorApiWithoutAWord() throws IOException {
        Files.writeString(folder.resolve("Main.java"), """
                import io.rankwire.*;
                void main() {
                    try (Job job = Rankwire.join()) {
                        short[] halves = new short[100_003], sums = new short[halves.length], ones = sums.clone();
                        Arrays.fill(halves, (short) 0x3f00);
                        Arrays.fill(ones, (short) 0x3f80);
                        boolean right = true;
                        for (int i = 0; i < 250_000; i++) {
                            job.world().allReduce(Span.of(halves).as(DataType.BFLOAT16), Span.of(sums).as(DataType.BFLOAT16), Op.SUM);
                            right &= Arrays.equals(sums, ones);
                            sums[i % sums.length] = 0;
                        }
                        IO.println("sums " + right);
                    }
                }
                """);
        var result = Command.jrun("-n", "2", "--oversubscribe", "--ranks-per-jvm", "host", "-Xlog:class+load")
                .args("Main.java")
                .in(folder)
                .run()
                .succeeded();
        assertThat(result.err()).isEmpty();
        assertThat(result.out())
                .contains("jdk.incubator.vector.ShortVector ", "sums true")
                .doesNotContain("sums false");
    }

    @Test
    @Tag("testbed")
    @Timeout(180)
    void aCacheServesOnlyTheJarsThatItWasMadeFrom() throws IOException {
        Path first = Files.createDirectories(folder.resolve("first/bin")).getParent();
        Command.of("cp", "-r", "launcher/target/lib", first.toString()).run().succeeded();
        Command.of("cp", "jrun", first + "/bin").run().succeeded();
        // This command has JVM options of its own, which must not get into the caches that it makes.
        Command.of(first + "/bin/jrun", "info").run().succeeded();
        Path maps = Files.writeString(folder.resolve("Maps.java"), """
                void main() throws IOException {
                    IO.println(Files.readString(Path.of("/proc/" + ProcessHandle.current().parent().get().pid() + "/maps")));
                }
                """);
        assertThat(Command.of(first + "/bin/jrun", "-n", "1", maps.toString())
                        .env("XDG_CACHE_HOME", folder.resolve("cache"))
                        .run()
                        .succeeded()
                        .out())
                .contains("launcher-source.aot");
        assertThat(sourceOfRankMain(first, "on")).contains("shared objects file");

        Path moved = Files.move(first, folder.resolve("moved"));
        assertThat(sourceOfRankMain(moved, "off")).contains("moved/lib/rankwire-core.jar");

        Path real = Files.move(moved.resolve("lib"), moved.resolve("lib-1"));
        Files.createSymbolicLink(moved.resolve("lib"), real);
        Path launcher = real.resolve("rankwire-launcher.jar");
        Files.setLastModifiedTime(launcher, FileTime.from(Instant.now().plusSeconds(3600)));
        assertThat(sourceOfRankMain(moved, "on"))
                .as("through a link, from the future")
                .contains("shared objects file");

        // As an unpacked release leaves it: another jar, but older than the cache.
        Files.setLastModifiedTime(real.resolve("rankwire-io.jar"), FileTime.fromMillis(1_000_000));
        assertThat(sourceOfRankMain(moved, "off")).contains("moved/lib-1/rankwire-core.jar");
    }

    private String sourceOfRankMain(Path installation, String cache) throws IOException {
        Path program = Files.writeString(folder.resolve("Main.java"), "void main() {}");
        return Command.of(installation + "/bin/jrun", "-n", "1", "-Xlog:class+load", program.toString())
                .env("JRUN_CACHE", cache)
                .env("XDG_CACHE_HOME", folder.resolve("cache"))
                .run()
                .succeeded()
                .lines()
                .stream()
                .filter(line -> line.contains("control.RankMain source:"))
                .findFirst()
                .orElseThrow();
    }

    private String runSource() {
        return jrun().args("Main.java").run().succeeded().out();
    }

    private Command jrun() {
        return Command.jrun("-n", "1").in(folder).env("XDG_CACHE_HOME", folder.resolve("cache"));
    }

    /** Each compilation writes a new file. */
    private Object entryKey() throws IOException {
        return Files.getAttribute(entry(), "unix:ctime");
    }

    private Path entry() throws IOException {
        try (Stream<Path> entries = Files.list(folder.resolve("cache/rankwire/sources"))) {
            return entries.findFirst().orElseThrow();
        }
    }
}
