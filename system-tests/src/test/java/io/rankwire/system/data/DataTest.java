package io.rankwire.system.data;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and files between processes, and against the programs that users check them with. */
@Tag("testbed")
class DataTest {
    private static final String TOURS = "system-tests/src/test/resources/tours/";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"-n 1", "-n 2", "-n 3 --virtual-hosts 2", "-n 16 --ranks-per-jvm 8"})
    void bothToursPass(String layout) {
        String[] options = layout.split(" ", -1);
        assertThat(jrun(options).args(TOURS + "Values.java").run().succeeded().lines())
                .containsExactly("values ok");
        assertThat(jrun(options)
                        .args(TOURS + "Storage.java", folder.toString())
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("storage ok");
    }

    @ParameterizedTest
    @CsvSource({"100000, '', cat", "100000, -c, uniq -c", "2, -c, uniq -c"})
    void theSortExampleWritesWhatSortDoes(int count, String option, String filter) throws IOException {
        List<String> letters = List.of("a", "B", ",", " ", "\t", "é", "ﬁ", "😀");
        var random = new Random(count);
        Path in = Files.writeString(
                folder.resolve("in"),
                Stream.generate(() -> random.ints(random.nextInt(9), 0, letters.size())
                                .mapToObj(letters::get)
                                .collect(Collectors.joining()))
                        .limit(count)
                        .collect(Collectors.joining("\n")));
        Path out = folder.resolve("out");
        jrun("-n", "3", "examples/Sort.java", in.toString(), out.toString(), option)
                .run()
                .succeeded();
        Command.of(in.toString(), out.toString())
                .inScript("LC_ALL=C sort \"$1\" | LC_ALL=C " + filter + " | cmp - \"$2\"")
                .run()
                .succeeded();
    }

    @Test
    @Timeout(600)
    void theReferenceLibraryAndRankwireReadEachOthersFiles() {
        String python = Command.CHECKOUT.resolve("testbeds/with-safetensors").toString();
        String theirs = folder.resolve("theirs").toString();
        String ours = folder.resolve("ours").toString();
        Command.of(python, "-c", """
                import sys, numpy, safetensors.numpy
                safetensors.numpy.save_file({
                    'matrix': numpy.arange(6, dtype='float32').reshape(2, 3), 'halves': numpy.array([1.5, -2], 'float16'),
                    'pixels': numpy.zeros(5, 'uint8'), 'scalar': numpy.array(3, 'uint64')}, sys.argv[1], {'by': 'numpy'})
                """, theirs).run().succeeded();
        assertThat(jrun("-n", "2")
                        .program(DataPrograms.class, "safetensors", theirs, ours)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("[2, 3][0.0, 1.0, 2.0]1.5 BYTE 1", "[2, 3][3.0, 4.0, 5.0]-2.0 BYTE 1");
        Result read = Command.of(python, "-c", """
                import sys, safetensors.numpy
                for name, array in safetensors.numpy.load_file(sys.argv[1]).items():
                    assert name.split()[0] == str(array.dtype)
                    print(name, array.tolist())
                """, ours).run();
        assertThat(read.succeeded().lines())
                .containsExactlyInAnyOrder(
                        "bool [False, True]",
                        "int8 [0, -1]",
                        "int16 [0, -1]",
                        "uint16 [0, 65535]",
                        "int32 [0, -1]",
                        "int64 0",
                        "float16 [0.5, 1.5]",
                        "float32 [[0.0, 0.25], [1.0, 0.25]]",
                        "float64 é []");
    }

    @Test
    void anUnseenFolderOrAFullDiskFailsAllRanksAndKeepsTheEarlierFile() {
        List<String> lines = jrun("-H", "node1:2,node2")
                .program(DataPrograms.class, "disk", "/dev/shm/model")
                .onHosts(2)
                .env("HOSTS_SHM_SIZE", "16m")
                .run()
                .succeeded()
                .lines();
        String unseen = " failed on rank 2 \\(host node2\\): rank 0 sees the file, but this host does not.*";
        String full = " failed on rank 1 \\(host node1\\): No space left on device";
        assertThat(lines)
                .filteredOn(line -> line.matches("create: /dev/shm/model: SharedFile.create" + unseen))
                .hasSize(3);
        assertThat(lines)
                .filteredOn(line -> line.matches("open: /dev/shm/model: Checkpoint.open" + unseen))
                .hasSize(3);
        assertThat(lines)
                .filteredOn(line -> line.matches("save: /dev/shm/model: Checkpoint.save" + full))
                .hasSize(2);
        assertThat(lines)
                .filteredOn(line -> line.matches("commit: /dev/shm/model: SharedFile.\\w+" + full))
                .hasSize(2);
        assertThat(lines).filteredOn("kept [7, 7] in [/dev/shm/model]"::equals).hasSize(2);
    }

    @Test
    void aKilledRankFailsAllOthersAndKeepsTheEarlierFile() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "earlier");
        Result result = jrun("-n", "3", "--virtual-hosts", "2", "--on-failure", "continue")
                .program(DataPrograms.class, "kill", file.toString())
                .run();
        assertThat(result.exitedWith(137).lines())
                .hasSize(2)
                .allMatch(line ->
                        line.matches("commit: .*file: SharedFile.\\w+ failed on host vhost0: rank 0 has died.*"));
        assertThat(file).hasContent("earlier");
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void aShuffleOfMoreThanTwoGibibytesFitsAHeapOfItsInputAndOutput() {
        assertThat(jrun("-n", "2", "-Xmx3400m", "-XX:+UseG1GC")
                        .program(DataPrograms.class, "shuffle")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("[137500000:1, 137500000:2]", "[1:0, 137500000:2]");
    }

    @Test
    void profilesHaveTheProgramsRegionsAndCalls() throws IOException {
        Path trace = folder.resolve("trace.json");
        Result result = jrun("-n", "3", "--stats", "--trace", trace.toString())
                .program(DataPrograms.class, "regions")
                .run();
        assertThat(result.succeeded().err())
                .containsPattern("\n  Grid.allToAll +300 .* 2400\n")
                .containsPattern("\n  region .*\n  a \"step\"\\? +300 .*\n  inner +300 ")
                .doesNotContain("send", "recv");
        int steps = 0;
        try (JsonParser json = new JsonFactory().createParser(trace.toFile())) {
            while (json.nextToken() != null) steps += json.getText().equals("a \"step\"\n") ? 1 : 0;
        }
        assertThat(steps).isEqualTo(300);
        // Slices of one thread must nest, so a region that does not has a track of its own.
        assertThat(Files.readString(trace))
                .contains("\"inner\",\"ph\":\"X\"", "\"crossed\",\"ph\":\"X\"", "\"crossing\",\"ph\":\"b\"")
                .doesNotContain("\"crossing\",\"ph\":\"X\"");
        // Perfetto 34 drops an asynchronous event without a plain id, and an arrow whose id is no number.
        assertThat(idsOf(trace, "\"ph\":\"b\"", "id"))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .isEqualTo(idsOf(trace, "\"ph\":\"e\"", "id"));
        assertThat(idsOf(trace, "flow_out", "bind_id"))
                .hasSize(600)
                .doesNotHaveDuplicates()
                .isEqualTo(idsOf(trace, "flow_in", "bind_id"));
    }

    /** The ids of the events that have {@code part}, sorted. */
    private static List<String> idsOf(Path trace, String part, String key) throws IOException {
        Pattern id = Pattern.compile("\"" + key + "\":\"(0x\\p{XDigit}+)\"");
        return Files.readAllLines(trace).stream()
                .filter(event -> event.contains(part))
                .flatMap(event -> id.matcher(event).results())
                .map(match -> match.group(1))
                .sorted()
                .toList();
    }
}
