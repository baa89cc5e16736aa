package io.rankwire.system.data;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the whole programs of the manual's pages on tasks, in a network namespace that has only loopback. */
@Tag("testbed")
class ManualTest {
    private static final Pattern PROGRAM =
            Pattern.compile("```java\n(import [^`]*?public class (\\w+)[^`]*)```", Pattern.DOTALL);

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", Command.library()));
        for (String page : "values files checkpoints halos training embedding profiling structures".split(" ", -1)) {
            String text = Files.readString(Command.CHECKOUT.resolve("docs/" + page + ".md"));
            for (var program : PROGRAM.matcher(text).results().toList())
                arguments.add(Files.writeString(folder.resolve(program.group(2) + ".java"), program.group(1))
                        .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        Files.writeString(folder.resolve("in.txt"), "a pear\nan apple\npears\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | Orders                                  | rank 2 sent Order[shop=shop 2, cents=250, items=[pear]]
            3 | WordCount                               | be=6
            3 | Totals                                  | pears=6
            3 | Grep in.txt out.txt && cat out.txt      | 'a pear\npears\n'
            3 | Columns matrix.bin                      | [2.0, 2.1, 2.2]
            3 | Resume state && "$@" Resume state       | 'step 30, cell 30.0\nstep 30, cell 30.0'
            4 | Cube                                    | the heat is still 1.000000
            3 | Fit line                                | y = 3.000 x + 1.000
            1 | Handler                                 | 15
            1 | Dispatcher                              | '3\n3\n3'
            3 | Tickets                                 | of 100 tasks
            """)
    void eachPrintsWhatItShould(String ranks, String command, String expected) {
        Command job = jrun("-n", ranks, "--ranks-per-jvm", "host", "-cp", ".").in(folder);
        job.inScript("ip link set lo up && \"$@\" " + command).inScript("exec unshare --net \"$@\"");
        assertThat(job.run().succeeded().out()).contains(expected);
    }
}
