package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.settings.Catalog;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the manual true to the code. */
class DocsTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    @TempDir
    Path folder;

    @Test
    void theSettingsTableListsEverySettingAsDeclared() throws IOException {
        String expected = Catalog.ALL.stream()
                .filter(setting -> !setting.help().isEmpty())
                .map(setting -> "| `%s` | %s | %s |\n"
                        .formatted(
                                setting.variable(),
                                setting.defaultText().isEmpty() ? "" : "`" + setting.defaultText() + "`",
                                setting.help()))
                .collect(Collectors.joining("", "| Setting | Default | Meaning |\n|---|---|---|\n", ""));
        Files.writeString(Path.of("target/settings-table.md"), expected);
        assertThat(Files.readString(Path.of("../docs/settings.md")))
                .as("the table, which is in core/target/settings-table.md")
                .endsWith(expected);
    }

    @Test
    void theApiPagesCodeRuns() throws Exception {
        List<String> blocks = new ArrayList<>(blocksOf("../docs/api.md"));
        blocks.addAll(blocksOf("../docs/structures.md"));
        blocks.addAll(blocksOf("../docs/halos.md"));
        blocks.removeIf(block -> block.startsWith("import")); // ManualTest runs the whole programs.
        assertThat(blocks).hasSizeGreaterThan(3);
        String body = blocks.stream().collect(Collectors.joining("} {", "{", "}"));
        run(
                "Page",
                "import io.rankwire.*; import module java.base; public class Page { public static void main(String[] args) { Rankwire.run(3, world -> {"
                        + body + "}); } }");
    }

    @Test
    void theReadmesProgramRuns() throws Exception {
        List<String> blocks = blocksOf("../README.md");
        assertThat(blocks).hasSize(1);
        run("Sum", blocks.getFirst());
    }

    private static List<String> blocksOf(String page) throws IOException {
        return JAVA_BLOCK
                .matcher(Files.readString(Path.of(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private void run(String name, String source) throws Exception {
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        var errors = new StringWriter();
        var compiler = ToolProvider.getSystemJavaCompiler();
        try (var files = compiler.getStandardFileManager(null, null, null)) {
            boolean compiled = compiler.getTask(
                            errors,
                            files,
                            null,
                            List.of("-proc:none", "-cp", "target/classes"),
                            null,
                            files.getJavaFileObjects(file))
                    .call();
            assertThat(compiled).as(errors::toString).isTrue();
        }
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
