package io.rankwire.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.launcher.program.JavaCommand.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaCommandTest {
    private static JavaCommand parse(String... words) {
        return JavaCommand.parse(List.of(words));
    }

    @Test
    void takesACommandLineApart() {
        assertThat(parse("-Xmx1g", "--add-opens", "a/b=c", "--class-path=x:y", "Main", "-cp", "@f"))
                .isEqualTo(new JavaCommand(
                        List.of("-Xmx1g", "--add-opens=a/b=c"), "x:y", "", Mode.CLASS, "Main", List.of("-cp", "@f")));
        assertThat(parse("-jar", "-ea", "a.jar", "x"))
                .isEqualTo(new JavaCommand(List.of("-ea"), "", "", Mode.JAR, "a.jar", List.of("x")));
        assertThat(parse("--source", "25", "script").mode()).isEqualTo(Mode.SOURCE);
    }

    @Test
    void expandsArgumentFilesBeforeTheMainClass(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("options"), "# mine\r\n-cp \"a b\"\r\n-Dx='1\\t2'");
        assertThat(parse("@" + file, "Main"))
                .isEqualTo(new JavaCommand(List.of("-Dx=1\t2"), "a b", "", Mode.CLASS, "Main", List.of()));
    }

    @Test
    void refusesWhatJavaWould() {
        assertThatThrownBy(() -> parse("-Xmx1g", "-n", "4", "Main")).hasMessageContaining("unknown option -n");
        assertThatThrownBy(() -> parse("-cp")).hasMessageContaining("needs a value");
        assertThatThrownBy(() -> parse("-ea")).hasMessageContaining("no program");
    }
}
