package io.rankwire.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppTest {
    @Test
    void readsALineForEachProgramAndExpandsNothing() {
        List<App> apps = App.parse(
                "app",
                "# two\r\n-n 1 Boss.java 'a  b' \"\" $X a#b it\"'\"s\r\n\r\n"
                        + "\t-np\t2 -x A=1 -H n1:2 java -Xmx1g -cp lib/* Worker -n 5 # the rest");
        assertThat(apps).extracting(App::ranks).containsExactly(1, 2);
        assertThat(apps.getFirst().command().arguments()).containsExactly("a  b", "", "$X", "a#b", "it's");
        var worker =
                new JavaCommand(List.of("-Xmx1g"), "lib/*", "", JavaCommand.Mode.CLASS, "Worker", List.of("-n", "5"));
        assertThat(apps.getLast()).isEqualTo(new App(worker, 2, List.of("A=1"), "n1:2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Worker              | expected -n N
            -n 0 Worker         | -n 0: expected a number
            -n 1                | no program to run
            -n 1 Worker "a      | the quote
            -n 99999999 Worker  | a job has at most
            """)
    void anErrorNamesTheFileAndLine(String line, String message) {
        assertThatThrownBy(() -> App.parse("app", "-n 1 Boss\n" + line)).hasMessageStartingWith("app:2: " + message);
    }
}
