package io.rankwire.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainRunTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Main",
                "-n 4 Pi.java -n 5 -- --help @file",
                "-np 2 -n 3 --ranks-per-jvm host -Xmx1g -cp a:b Main",
                "--tag-output --oversubscribe -H a:2,b -H c -x A=1 -x B -jar app.jar",
                "--hostfile hosts --transports ^tcp -Da=b Main"
            })
    void readsWhatPicocliWould(String line) {
        List<String> words = List.of(line.split(" ", -1));
        var expected = new RunCommand();
        var parser = PicocliRun.parserOf(expected);
        parser.parseArgs(PicocliRun.prepare(parser, words));
        assertThat(PlainRun.parse(words)).usingRecursiveComparison().isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--help", "-n 2", "-n", "-n x Main", "-n=2 Main", "-x -n Main", "--timeout 1s Main", "-- Main"})
    void leavesTheRest(String line) {
        assertThat(PlainRun.parse(List.of(line.split(" ", -1)))).isNull();
    }
}
