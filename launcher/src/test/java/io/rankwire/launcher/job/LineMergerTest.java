package io.rankwire.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LineMergerTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final LineMerger merger = new LineMerger(out, false);

    private void write(int rank, String text, long timeMs) throws IOException {
        merger.write(rank, text.getBytes(UTF_8), timeMs * 1_000_000);
    }

    @Test
    void showsAPromptSoonAndKeepsItsLineWhole() throws IOException {
        write(0, "name? ", 0);
        assertThat(out.toString(UTF_8)).isEmpty();
        merger.tick(100_000_000);
        write(1, "other\n", 150);
        assertThat(out.toString(UTF_8)).isEqualTo("name? ");
        write(0, "Ada\nnext", 400);
        assertThat(out.toString(UTF_8)).isEqualTo("name? Ada\nother\n");
    }

    @Test
    void anUnansweredPromptDoesNotSilenceTheOthers() throws IOException {
        write(0, "name? ", 0);
        merger.tick(100_000_000);
        write(1, "other\n", 1200);
        assertThat(out.toString(UTF_8)).isEqualTo("name? \nother\n");
    }

    @Test
    void aProgressBarHoldsUpNobody() throws IOException {
        write(0, "\rzero 1", 0);
        merger.tick(100_000_000);
        write(1, "\rone 1", 110);
        write(2, "news\r\n", 120);
        write(0, "\rzero 2", 200);
        write(1, "\rone 2", 210);
        assertThat(out.toString(UTF_8))
                .containsSubsequence("\rzero 1\r", "\nnews\r\n")
                .contains("one 1");
    }

    @Test
    void aRedrawnLineKeepsItsTag() throws IOException {
        new LineMerger(out, true).write(3, "\r1%\r2%\r\n\n".getBytes(UTF_8), 0);
        assertThat(out.toString(UTF_8)).isEqualTo("\r[3] 1%\r[3] 2%\r\n[3] \n");
    }

    @Test
    void aLoneRanksBytesPassUnchanged() throws IOException {
        write(0, "a\r", 0);
        merger.tick(9_000_000_000L);
        write(0, "b\nc", 20_000);
        merger.end(0, 20_000_000_000L);
        assertThat(out.toString(UTF_8)).isEqualTo("a\rb\nc");
    }

    @Test
    void lastLinesWithoutANewlineAreNeitherLostNorJoined() throws IOException {
        for (int rank = 0; rank < 3; rank++) write(rank, "r" + rank, 0);
        merger.tick(100_000_000);
        for (int rank = 2; rank >= 0; rank--) merger.end(rank, 100_000_000);
        assertThat(out.toString(UTF_8)).isEqualTo("r0\nr1\nr2");
    }
}
