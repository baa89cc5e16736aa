package io.rankwire.bench.tune;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rankwire.internal.collective.plan.select.Tuning;
import io.rankwire.internal.collective.plan.select.TuningFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The file that {@code jrun tune} adds to. What it holds for other layouts stays. */
final class TuningStore {
    private static final long MAX_BYTES = 1 << 20;

    /** Each other try means that another run has written. */
    private static final int MAX_TRIES = 1000;

    private final Path file;

    /** Throws now, rather than after the measurements, if the file is no tuning file or cannot be written. */
    TuningStore(Path file) throws IOException {
        boolean exists = Files.exists(file);
        this.file = exists ? file.toRealPath() : file.toAbsolutePath();
        if (!Files.isWritable(this.file.resolveSibling(".")))
            throw new IOException("cannot write in the folder of " + file);
        if (!exists) return;
        if (!Files.isWritable(file)) throw new IOException("cannot write " + file);
        try (FileChannel channel = FileChannel.open(this.file, READ, WRITE)) {
            read(channel);
        }
    }

    /** Runs for other layouts may be adding to it too. Each replaces the file whole, so a lock counts only on the present one. */
    void add(Tuning measured) throws IOException {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Object key = Files.exists(file) ? fileKey() : null;
            try (FileChannel channel = FileChannel.open(file, READ, WRITE, CREATE)) {
                lock(channel);
                if (!Objects.equals(key, fileKey())) continue;
                String text = TuningFile.format(merge(read(channel), measured));
                Path draft = Files.createTempFile(file.resolveSibling("."), file.getFileName() + ".", null);
                Files.writeString(draft, text);
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                return;
            }
        }
        throw new IOException(file + " keeps being replaced");
    }

    private static void lock(FileChannel channel) {
        try {
            channel.lock();
        } catch (IOException noLocks) {
            // As on Lustre without flock. Two runs must then end within milliseconds to lose anything.
        }
    }

    private Object fileKey() throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    /** Through the channel, since closing another would end its lock. */
    private Tuning read(FileChannel channel) throws IOException {
        if (channel.size() > MAX_BYTES) throw new IOException(file + " is too large for a tuning file");
        if (channel.size() == 0) return new Tuning(null, null, null, List.of());
        String text = new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8);
        return TuningFile.parse(file.toString(), text.replace("\uFEFF", ""));
    }

    private static Tuning merge(Tuning before, Tuning measured) {
        List<Tuning.Series> series = new ArrayList<>(before.series());
        series.removeIf(old -> measured.series().stream()
                .anyMatch(fresh -> fresh.collective() == old.collective()
                        && fresh.ranks() == old.ranks()
                        && fresh.hosts() == old.hosts()));
        series.addAll(measured.series());
        return new Tuning(
                measured.withinHost() != null ? measured.withinHost() : before.withinHost(),
                measured.betweenHosts() != null ? measured.betweenHosts() : before.betweenHosts(),
                before.speed(),
                series);
    }
}
