package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputTest {
    @Test
    void keepsLinesWholeAndTagsThem() {
        Result result = jrun("-n", "16", "--tag-output")
                .program(Plain.class, "pieces")
                .run()
                .succeeded();
        assertThat(result.lines()).hasSize(1600).allMatch(line -> line.matches("\\[(\\d+)]( \\1){10}"));
        assertThat(result.err()).isEmpty();
    }

    @Test
    void showsAPromptBeforeItsAnswer() {
        try (Running job = jrun("-n", "1").program(Plain.class, "prompt").start()) {
            assertThat(job.awaitOut("name\\? ", 1)
                            .input("Ada\n")
                            .finish()
                            .succeeded()
                            .out())
                    .isEqualTo("name? hello Ada\n");
        }
    }

    @Test
    void givesInputToRankZeroAlone() {
        try (Running job = jrun("-n", "2").program(Plain.class, "count-input").start()) {
            assertThat(job.input("12345").finish().lines()).containsExactlyInAnyOrder("0 read 5", "1 read 0");
        }
    }

    @Test
    void writesEachRanksFilesWithItsOwnOptions(@TempDir Path folder) throws IOException {
        Result result = jrun(
                        "-n",
                        "2",
                        "--output-dir",
                        "logs",
                        "-x",
                        "COLOUR=red",
                        "--jvm-option",
                        "1:-Dwho=only{rank}",
                        "-Dwho=all{rank}")
                .program(Plain.class, "context")
                .in(folder)
                .run()
                .succeeded();
        assertThat(result.out() + result.err()).isEmpty();
        assertThat(folder.resolve("logs/rank-0.out")).hasContent("0 red all0 " + folder.toRealPath());
        assertThat(folder.resolve("logs/rank-1.out")).hasContent("1 red only1 " + folder.toRealPath());
        assertThat(folder.resolve("logs/rank-1.err")).hasContent("note from 1");
    }

    @Test
    void endsTheJobWhenItsReaderLeaves() {
        Result result = jrun("-n", "1")
                .program(Plain.class, "flood")
                .inScript("set -o pipefail; \"$@\" | head -2")
                .run();
        assertThat(result.exitedWith(141).lines()).containsExactly("0", "1");
    }
}
