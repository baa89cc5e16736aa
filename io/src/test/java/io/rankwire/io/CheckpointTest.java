package io.rankwire.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private static final String ODD_NAME = "é \"quoted\"\n\\😀";
    private static final String FOREIGN = """
            {"b":{"dtype":"U32","shape":[],"data_offsets":[8,12],"note":{"any":[1]}},"__metadata__":{"format":"pt"},
             "a":{"data_offsets":[0,8],"dtype":"F32","shape":[1,2]},"none":{"dtype":"BF16","shape":[0,7],"data_offsets":[8,8]}}""";

    @TempDir
    Path folder;

    private Path path;

    @BeforeEach
    void choosePath() {
        path = folder.resolve("model.safetensors");
    }

    @ParameterizedTest
    @CsvSource({"1, 3", "3, 1", "16, 5"})
    void anyNumberOfRanksReadsWhatAnyOtherWrote(int writers, int readers) throws IOException {
        int[] all = new Random(1).ints(3 * 333_337).toArray();
        Rankwire.run(writers, world -> {
            Blocks shares = Blocks.even(all.length, writers);
            Span own = Span.of(all).slice(shares.offset(world.rank()), shares.count(world.rank()));
            Checkpoint.save(
                    world,
                    path,
                    Map.of(
                            "all",
                            own,
                            ODD_NAME,
                            Span.of(new boolean[] {world.rank() % 2 == 0}),
                            "none",
                            Span.of(new long[0])),
                    Map.of("all", new long[] {333_337, 3}));
        });
        Rankwire.run(readers, world -> {
            try (Checkpoint saved = Checkpoint.open(world, path)) {
                assertThat(saved.names()).containsExactly("all", "none", ODD_NAME);
                assertThat(saved.shape("all")).containsExactly(333_337, 3);
                assertThat(saved.count("none")).isZero();
                int first = 100_001 * world.rank();
                int[] rest = new int[all.length - first];
                saved.read("all", first, Span.of(rest));
                assertThat(Arrays.mismatch(rest, Arrays.copyOfRange(all, first, all.length)))
                        .isNegative();
                boolean[] flags = new boolean[writers];
                saved.read(ODD_NAME, 0, Span.of(flags));
                for (int rank = 0; rank < writers; rank++)
                    assertThat(flags[rank]).isEqualTo(rank % 2 == 0);
                assertThatIllegalArgumentException().isThrownBy(() -> saved.read("all", 0, Span.of(new float[1])));
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> saved.read("all", all.length, Span.of(new int[1])));
                assertThatIllegalArgumentException().isThrownBy(() -> saved.count("absent"));
            }
        });
        byte[] file = Files.readAllBytes(path);
        var sums = new StringBuilder();
        for (int at = dataStartOf(file); at < file.length; at += 65_536) {
            var crc = new CRC32C();
            crc.update(file, at, Math.min(65_536, file.length - at));
            sums.append("%08x".formatted(crc.getValue()));
        }
        assertThat(new String(file, 0, dataStartOf(file), ISO_8859_1)).contains("\"rankwire.crc32c\":\"" + sums + '"');
    }

    @Test
    void ranksThatDisagreeAllHearOfIt() {
        Rankwire.run(3, world -> {
            Span floats = Span.of(new float[2]);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Checkpoint.save(
                            world, path, Map.of("w", world.rank() == 2 ? floats.as(DataType.INT) : floats)))
                    .withMessageContaining("rank 2 passed 'w' of INT where rank 0 passed 'w' of FLOAT");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Checkpoint.save(world, path, world.rank() == 0 ? Map.of("w", floats) : Map.of()))
                    .withMessageContaining("passed nothing more where rank 0 passed 'w'");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Checkpoint.save(world, path, Map.of("w", floats), Map.of("w", new long[] {2})))
                    .withMessageContaining("6 elements in all");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Checkpoint.save(world, path, Map.of("__metadata__", floats)));
        });
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFileOfVersionOneIsRead() throws IOException {
        Files.write(path, versionOne());
        Rankwire.run(2, world -> {
            try (Checkpoint saved = Checkpoint.open(world, path)) {
                assertThat(saved.names().stream().map(saved::type))
                        .containsExactly(DataType.BOOLEAN, DataType.LONG, DataType.FLOAT);
                assertThat(saved.shape("weights")).containsExactly(3, 2);
                float[] weights = new float[6];
                long[] step = new long[1];
                boolean[] flags = new boolean[3];
                saved.read("weights", 0, Span.of(weights));
                saved.read("step", 0, Span.of(step));
                saved.read("flags", 0, Span.of(flags));
                assertThat(weights).containsExactly(0, 0.5f, 1, 1.5f, 2, 2.5f);
                assertThat(step).containsExactly(1234);
                assertThat(flags).containsExactly(true, false, true);
            }
        });
    }

    @Test
    void anotherProgramsFileIsRead() throws IOException {
        Files.write(path, foreign(FOREIGN));
        Rankwire.run(2, world -> {
            try (Checkpoint saved = Checkpoint.open(world, path)) {
                float[] a = new float[2];
                saved.read("a", 0, Span.of(a));
                assertThat(a).containsExactly(1.5f, -2f);
                assertThat(saved.count("b")).isOne();
                assertThatThrownBy(() -> saved.type("b")).hasMessageContaining("U32");
                int[] b = new int[1];
                saved.read("b", 0, Span.of(b).as(DataType.BYTE));
                assertThat(b).containsExactly(7);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[8,12]>[9,13]",
                "[0,8]>[4,12]",
                "[1,2]>[1,3]",
                "[1,2]>[-1,-2]",
                "[1,2]>[4611686018427387905,2]",
                "[1,2]>[1,2.0]",
                "[0,8]>[0,99999999999999999999999]",
                "\"b\":>\"a\":",
                "\"F32\">32",
                "\"F32\">\"FLOAT\"",
                "\"pt\">1",
                "\"format\">\"rankwire.format\"",
                "[8,8]}}>[8,8]}}{}",
                "[1]>DEEP"
            })
    void aWrongHeaderIsRefused(String change) throws IOException {
        String[] parts = change.replace("DEEP", "[".repeat(100_000)).split(">", 2);
        Files.write(path, foreign(FOREIGN.replace(parts[0], parts[1])));
        Rankwire.run(
                2,
                world -> assertThatIOException()
                        .isThrownBy(() -> Checkpoint.open(world, path))
                        .withMessageContainingAll("model.safetensors", "damaged"));
    }

    @Test
    void noDamageToACheckpointIsReadAsData() throws IOException {
        byte[] good = versionOne();
        int jsonEnd = new String(good, ISO_8859_1).indexOf("}} ") + 2;
        var random = new Random(17);
        Rankwire.run(1, world -> {
            for (int length : List.of(0, 7, 8, 100, dataStartOf(good), good.length - 1)) {
                Files.write(path, Arrays.copyOf(good, length));
                assertThatIOException().isThrownBy(() -> readAll(world)).withMessageContaining("truncated");
            }
            int[] places = IntStream.concat(
                            IntStream.range(0, jsonEnd + 3), IntStream.range(dataStartOf(good) - 3, good.length))
                    .toArray();
            for (int place : places) {
                byte[] bad = good.clone();
                bad[place] ^= (byte) (1 << random.nextInt(8));
                Files.write(path, bad, StandardOpenOption.WRITE);
                assertThatIOException()
                        .as("byte %d", place)
                        .isThrownBy(() -> readAll(world))
                        .withMessageMatching("(?s).*(damaged|truncated).*");
            }
        });
    }

    @Test
    void theParserGivesASoundHeaderOrNamesTheDamage() {
        var random = new Random(4);
        byte[] alphabet = "{}[]\",:-0123456789.eE\\ufF3 \0".getBytes(UTF_8);
        int accepted = 0;
        for (int trial = 0; trial < 5000; trial++) {
            byte[] json = FOREIGN.getBytes(UTF_8);
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--)
                json[random.nextInt(json.length)] =
                        trial % 4 == 0 ? (byte) random.nextInt() : alphabet[random.nextInt(alphabet.length)];
            if (trial % 10 == 0) json = Arrays.copyOf(json, random.nextInt(json.length));
            try {
                List<Entry> entries =
                        HeaderParser.parse(json, 8L + json.length + 12).entries();
                assertThat(entries.stream()
                                .mapToLong(entry -> entry.end() - entry.start())
                                .sum())
                        .isEqualTo(12);
                assertThat(entries).allMatch(entry -> entry.start() >= 0 && entry.end() <= 12);
                accepted++;
            } catch (IOException e) {
                assertThat(e).hasMessageMatching("it is (damaged|truncated).*");
            }
        }
        assertThat(accepted).isBetween(1, 2500);
    }

    private void readAll(Communicator world) throws IOException {
        try (Checkpoint saved = Checkpoint.open(world, path)) {
            for (String name : saved.names())
                saved.read(name, 0, world.job().allocate(saved.type(name), saved.count(name)));
        }
    }

    private static byte[] versionOne() throws IOException {
        try (InputStream in = CheckpointTest.class.getResourceAsStream("version-1.safetensors")) {
            return in.readAllBytes();
        }
    }

    private static byte[] foreign(String json) {
        byte[] text = json.getBytes(UTF_8);
        return ByteBuffer.allocate(8 + text.length + 12)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(text.length)
                .put(text)
                .putFloat(1.5f)
                .putFloat(-2f)
                .putInt(7)
                .array();
    }

    private static int dataStartOf(byte[] file) {
        return 8 + ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }
}
