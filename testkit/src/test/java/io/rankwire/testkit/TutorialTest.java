package io.rankwire.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;

class TutorialTest {
    private static final Pattern CLASS = Pattern.compile("```java\n(.*?class (\\w+).*?)```", Pattern.DOTALL);

    @Test
    void itsCodeCompilesAndItsTestsPass(@TempDir Path folder) throws Exception {
        List<String> javac = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
        for (var block : CLASS.matcher(Files.readString(Path.of("../docs/tutorial.md")))
                .results()
                .toList()) {
            javac.add(Files.writeString(folder.resolve(block.group(2) + ".java"), block.group(1))
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .isZero();
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThat(Outcomes.of(selectClass(loader.loadClass("demo.DemoTest"))))
                    .containsKeys("1 rank", "3 ranks", "7 ranks")
                    .allSatisfy((_, result) -> assertThat(result).isSameAs(TestExecutionResult.successful()));
        }
    }
}
