package io.rankwire.bench.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Tuning;
import io.rankwire.internal.collective.plan.select.TuningFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuningStoreTest {
    @TempDir
    Path folder;

    @Test
    void runsThatOverlapKeepEachOthersTimes() throws IOException {
        Path file = folder.resolve("times");
        var first = new TuningStore(file);
        var second = new TuningStore(file);
        first.add(timesOn(2));
        second.add(timesOn(3));
        assertThat(ranksIn(file)).containsExactlyInAnyOrder(2, 3);
        assertThat(folder.toFile().list()).containsExactly("times");
    }

    @Test
    void aLinkStaysOneAndItsFileKeepsItsPermissions() throws IOException {
        Path file = Files.createFile(folder.resolve("times"));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        new TuningStore(link).add(timesOn(2));
        assertThat(link).isSymbolicLink();
        assertThat(ranksIn(file)).containsExactly(2);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-rw----");
    }

    private static Tuning timesOn(int ranks) {
        var times = new TreeMap<>(Map.of(8L, 500.0, 64L, 600.0));
        return new Tuning(null, null, null, List.of(new Tuning.Series(Collective.ALL_REDUCE, "ring", ranks, 1, times)));
    }

    private static List<Integer> ranksIn(Path file) throws IOException {
        return TuningFile.parse("times", Files.readString(file)).series().stream()
                .map(Tuning.Series::ranks)
                .toList();
    }
}
