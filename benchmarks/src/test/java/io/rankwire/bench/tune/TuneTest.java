package io.rankwire.bench.tune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.JoinOptions;
import io.rankwire.Rankwire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneTest {
    @TempDir
    Path folder;

    @Test
    void addsToItsFileWhichALaterJobLoads() throws IOException {
        Path file = folder.resolve("my tuning");
        assertThat(tune(2, JoinOptions.defaults(), 0, "-o", file.toString()))
                .contains("100%", "wrote ")
                .doesNotContain("\r");
        tune(3, JoinOptions.defaults(), 0, "-o", file.toString());
        assertThat(Files.readString(file))
                .startsWith("rankwire-tuning 1\nlink within-host ")
                .containsOnlyOnce("time allreduce ring ranks=2 hosts=1 16=")
                .containsOnlyOnce("time allreduce shared-memory ranks=3 hosts=1 16=");
        assertThat(folder.toFile().list()).containsExactly("my tuning");

        Files.writeString(
                file,
                "rankwire-tuning 1\ntime allreduce ring ranks=3 hosts=1 16=0.000001\ntime allreduce shared-memory ranks=3 hosts=1 16=1000000000\nend\n");
        assertThat(tune(3, JoinOptions.defaults().with("RANKWIRE_TUNING", file.toString()), 0, "--check"))
                .containsPattern("allReduce +32 +ring ");
    }

    @Test
    void leavesAForeignFileAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("notes"), "my notes\n");
        assertThat(tune(2, JoinOptions.defaults(), 2, "-o", file.toString()))
                .containsOnlyOnce("notes:1: not a tuning file");
        assertThat(file).hasContent("my notes\n");
    }

    private static String tune(int ranks, JoinOptions options, int status, String... words) {
        String[] args = Stream.concat(
                        Stream.of("--collectives", "allreduce", "-e", "64", "--warm-up", "0"), Stream.of(words))
                .toArray(String[]::new);
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes, true, UTF_8);
        Rankwire.run(
                ranks,
                options,
                world -> assertThat(new Tune().execute(world, out, out, args))
                        .as(() -> bytes.toString(UTF_8))
                        .isEqualTo(status));
        return bytes.toString(UTF_8);
    }
}
