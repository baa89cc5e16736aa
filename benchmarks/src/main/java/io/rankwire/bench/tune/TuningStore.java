package io.rankwire.bench.tune;

import io.rankwire.internal.collective.plan.select.Tuning;
import io.rankwire.internal.collective.plan.select.TuningFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** The file that {@code jrun tune} adds to. What it holds for other layouts stays. */
final class TuningStore {
    private static final long MAX_BYTES = 1 << 20;

    private final Path file;
    private final Tuning before;

    /** Throws now, rather than after the measurements, if the file is no tuning file or cannot be written. */
    TuningStore(Path file) throws IOException {
        this.file = file.toAbsolutePath();
        if (!Files.isWritable(this.file.resolveSibling(".")))
            throw new IOException("cannot write in the folder of " + file);
        if (Files.exists(file) && Files.size(file) > MAX_BYTES)
            throw new IOException(file + " is too large for a tuning file");
        before = Files.exists(file) && Files.size(file) > 0
                ? TuningFile.parse(file.toString(), Files.readString(file).replace("\uFEFF", ""))
                : new Tuning(null, null, null, List.of());
    }

    void add(Tuning measured) throws IOException {
        List<Tuning.Series> series = new ArrayList<>(before.series());
        series.removeIf(old -> measured.series().stream()
                .anyMatch(fresh -> fresh.collective() == old.collective()
                        && fresh.ranks() == old.ranks()
                        && fresh.hosts() == old.hosts()));
        series.addAll(measured.series());
        var merged = new Tuning(
                measured.withinHost() != null ? measured.withinHost() : before.withinHost(),
                measured.betweenHosts() != null ? measured.betweenHosts() : before.betweenHosts(),
                before.speed(),
                series);
        Path draft = file.resolveSibling(
                file.getFileName() + "." + ProcessHandle.current().pid());
        Files.move(Files.writeString(draft, TuningFile.format(merged)), file, StandardCopyOption.ATOMIC_MOVE);
    }
}
