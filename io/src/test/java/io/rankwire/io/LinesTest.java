package io.rankwire.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Rankwire;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected lines are those of {@link String#lines}. */
class LinesTest {
    private static final String MARK = Character.toString(0xFEFF);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 16})
    void eachLineGoesToOneRankInOrder(int ranks) throws IOException {
        List<String> texts =
                new ArrayList<>(List.of("", "\n", "one", "\r\n\r\n", "a\n" + "é".repeat(400_000) + "\r\nb"));
        var random = new Random(ranks);
        List<String> parts = List.of("\n", "\r\n", "\r", "a", "é", "€", "😀", " \t", "x" + MARK);
        for (int i = 0; i < 40; i += ranks < 16 ? 1 : 13) {
            texts.add(random.ints(i < 39 ? i : 300_000, 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining()));
        }
        for (int i = 0; i < texts.size(); i++) {
            Files.writeString(folder.resolve("plain" + i), texts.get(i));
            Files.writeString(folder.resolve("marked" + i), MARK + texts.get(i));
        }
        Rankwire.run(ranks, world -> {
            for (int i = 0; i < texts.size(); i++) {
                String expected = joined(texts.get(i).lines().toList());
                for (String kind : List.of("plain", "marked")) {
                    String own = joined(linesOf(world, folder.resolve(kind + i)));
                    List<String> all = world.gather(own, Codec.STRING, 0);
                    if (world.rank() == 0) assertThat(String.join("", all)).isEqualTo(expected);
                }
            }
        });
    }

    @Test
    void whatIsNotUtf8IsNamedWithItsOffset() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.txt"), "first line\nsecond: café\n", ISO_8859_1);
        Path wide = Files.writeString(folder.resolve("wide.txt"), "text\n", UTF_16);
        Rankwire.run(
                1,
                world -> assertThatThrownBy(() -> linesOf(world, latin))
                        .isInstanceOf(UncheckedIOException.class)
                        .hasMessageContainingAll("latin.txt", "malformed UTF-8 at offset 22"));
        Rankwire.run(
                2,
                world -> assertThatThrownBy(() -> linesOf(world, wide))
                        .hasMessageContainingAll("wide.txt", "offset 0", "UTF-16"));
    }

    @Test
    void aFileWithoutLinesIsRefusedAtTheLimit() throws IOException {
        Path zeros = folder.resolve("zeros");
        try (var file = new RandomAccessFile(zeros.toFile(), "rw")) {
            file.setLength(1L << 36);
        }
        Rankwire.run(
                1,
                world -> assertThatThrownBy(() -> linesOf(world, zeros))
                        .hasMessageContaining("the line at offset 0 is longer than the limit"));
    }

    private static List<String> linesOf(Communicator world, Path path) throws IOException {
        try (SharedFile file = SharedFile.open(world, path)) {
            return file.lines().toList();
        }
    }

    private static String joined(List<String> lines) {
        return lines.stream().map(line -> "<" + line + ">").collect(Collectors.joining());
    }
}
