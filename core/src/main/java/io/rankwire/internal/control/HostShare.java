package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps one copy, for all ranks of a host, of the frames that grow with the job. A long table or list of ends goes into a
 * file, and the ranks get a {@code SHARED} frame that names it. Each rank ends once, so the files do not pile up.
 */
public final class HostShare {
    /** Less is quicker to send to each rank than to open. A job of one host stays below it up to some 50 ranks. */
    private static final int MIN_TABLE_BYTES = 1024;
    /** Above the news of a single end. */
    private static final int MIN_ENDS_BYTES = 256;

    private final Path folder;
    private final int ranks;

    /** {@code folder} is private to the job, and removed with it. {@code ranks} is how many the host has. */
    public HostShare(Path folder, int ranks) {
        this.folder = folder;
        this.ranks = ranks;
    }

    /** What to send to each of the host's ranks for a frame from the rendezvous. */
    public Frame forRanks(Frame frame) {
        boolean table = frame.kind() == Kind.GATHERED;
        if (ranks == 1 || !(table || frame.kind() == Kind.ENDS)) return frame;
        if (frame.body().length < (table ? MIN_TABLE_BYTES : MIN_ENDS_BYTES)) return frame;
        try {
            Path file = Files.createTempFile(folder, "shared", null);
            // A table is stored inflated, so that a rank reads only the entries that it looks up.
            Files.write(file, table ? Table.index(Packing.unpack(frame.body())) : frame.body());
            return Frame.of(
                    Kind.SHARED,
                    -1,
                    frame.kind().ordinal(),
                    file.toAbsolutePath().toString());
        } catch (IOException noRoom) {
            return frame;
        }
    }

    static boolean isTable(Frame shared) {
        return shared.value() == Kind.GATHERED.ordinal();
    }

    /** The mapping lasts as long as the table is reachable. */
    static Table table(Frame shared) throws IOException {
        try (var file = new RandomAccessFile(shared.text(), "r")) {
            ByteBuffer mapping = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length());
            return new Table(mapping);
        }
    }

    static Frame ends(Frame shared) throws IOException {
        return new Frame(Kind.ENDS, -1, 0, Files.readAllBytes(Path.of(shared.text())));
    }
}
