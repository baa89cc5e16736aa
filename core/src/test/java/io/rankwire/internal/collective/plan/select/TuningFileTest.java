package io.rankwire.internal.collective.plan.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rankwire.internal.topology.Link;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningFileTest {
    private static final String TEXT = """
            rankwire-tuning 1
            link within-host latency-us=0.15 overhead-us=0.05 gb/s=10
            host reduce-gb/s=20 copy-gb/s=15 switch-us=2
            # Each pair is the size of the whole vector and the microseconds that a call took.
            time allreduce ring ranks=16 hosts=4 0=40 1000=41.5 64K=130 16M=9800
            end
            """;

    @Test
    void writesWhatItRead() {
        Tuning tuning = TuningFile.parse("t", TEXT);
        assertThat(tuning.withinHost()).isEqualTo(new Link(150, 50, 10));
        assertThat(tuning.series().getFirst().nanosByBytes()).containsEntry(65536L, 130_000.0);
        assertThat(TuningFile.format(tuning)).isEqualTo(TEXT);
    }

    @Test
    void losesNothingOfAFileThatTheFirstReleaseWrote() throws IOException {
        try (InputStream file = TuningFileTest.class.getResourceAsStream("written-by-0.1.0.tuning")) {
            String text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
            assertThat(TuningFile.format(TuningFile.parse("t", text))).isEqualTo(text);
        }
    }

    @Test
    void readsAFileAsPeopleSaveIt() {
        String saved = "\n"
                + TEXT.toUpperCase(Locale.ROOT)
                        .replace("=", " = ")
                        .replace(" ", " \t")
                        .replace("\n", " \r\n\r\n");
        assertThat(TuningFile.parse("t", saved)).isEqualTo(TuningFile.parse("t", TEXT));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rankwire-tuning 1 | {"json": 1}       | t:1: not a tuning file
            tuning 1          | tuning 2          | t:1: this is format 2
            gb/s=10           | gb/s=0            | t:2: gb/s= must be above zero
            switch-us=2       | switch-us=2 x=1   | t:3: unknown: x
            ring              | rng               | t:5: allreduce has no algorithm 'rng'
            41.5              | 41,5              | t:5: 1000=41,5: expected a number
            hosts=4           | hosts=17          | t:5: hosts must be
            16M               | 65536             | t:5: size 65536 is given twice
            end               | ''                | t:6: the file is cut short
            """)
    void reportsDamageWithFileAndLine(String good, String bad, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TuningFile.parse("t", TEXT.replace(good, bad)))
                .withMessageStartingWith(message);
    }
}
