package io.rankwire.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Opens a file on all ranks or on none. Rank 0 goes first, and the others check that they have found the same file. */
final class Opening {
    private static final Set<StandardOpenOption> KNOWN = EnumSet.of(READ, WRITE, CREATE, CREATE_NEW, TRUNCATE_EXISTING);

    /** So much of a file's start tells it from another host's of the same name and size. */
    private static final int SAMPLE_BYTES = 4096;

    private final Team team;
    private final boolean first;
    private @Nullable Handle handle;
    private @Nullable Draft draft;

    private Opening(Team team) {
        this.team = team;
        this.first = team.comm.rank() == 0;
    }

    static SharedFile create(Communicator parent, Path path, FileCall call) throws IOException {
        var opening = new Opening(Team.form(parent, path, call));
        return opening.run(call, EnumSet.of(READ, WRITE), opening::create);
    }

    static SharedFile open(Communicator parent, Path path, FileCall call, Set<StandardOpenOption> options)
            throws IOException {
        if (!KNOWN.containsAll(options) || (!options.contains(WRITE) && !options.equals(EnumSet.of(READ)))) {
            throw new IllegalArgumentException(path + ": " + call + ": the options are " + options
                    + "; they must be READ, or WRITE with any of " + KNOWN);
        }
        var opening = new Opening(Team.form(parent, path, call));
        return opening.run(call, options, () -> opening.open(options));
    }

    private SharedFile run(FileCall call, Set<StandardOpenOption> options, Team.Work work) throws IOException {
        try {
            return team.make(call, () -> {
                team.agreeOn((team.path + " " + options).hashCode(), "path and options");
                work.run();
                return new SharedFile(team, Objects.requireNonNull(handle), draft, options);
            });
        } catch (IOException | RuntimeException e) {
            team.part();
            try (var _ = handle == null ? null : handle.channel) {
                team.leave(null);
                if (draft != null && first) draft.discard();
            } catch (IOException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    private void create() throws IOException {
        if (first) team.attempt(() -> draft = Draft.begin(team.path));
        team.agree();
        String name = team.comm.bcast(draft == null ? null : draft.file().toString(), Codec.STRING, 0);
        team.attempt(() -> {
            Path file = team.path.getFileSystem().getPath(name);
            if (!first) draft = new Draft(file, team.path);
            openHere(file, EnumSet.of(READ, WRITE));
        });
        team.agree();
    }

    private void open(Set<StandardOpenOption> options) throws IOException {
        long[] own = new long[2];
        if (first) team.attempt(() -> openAndSample(options, own));
        long[] firsts = team.agree(own);
        if (!first) {
            Set<StandardOpenOption> modes = EnumSet.of(READ, WRITE);
            modes.retainAll(options);
            team.attempt(() -> {
                openAndSample(modes, own);
                if (own[0] == firsts[0] && own[1] == firsts[1]) return;
                throw new IOException("it has " + own[0] + " bytes here and " + firsts[0]
                        + (own[0] == firsts[0] ? " other ones" : "")
                        + " on rank 0; every host must see the same file, and nothing else may be writing it");
            });
        }
        team.agree();
    }

    /** Finds the file's size, and a checksum of its start. */
    private void openAndSample(Set<StandardOpenOption> options, long[] facts) throws IOException {
        Handle opened = openHere(team.path, options);
        facts[0] = opened.channel.size();
        ByteBuffer sample = ByteBuffer.allocate(options.contains(READ) ? (int) Math.min(facts[0], SAMPLE_BYTES) : 0);
        opened.read(0, sample);
        var checksum = new CRC32C();
        checksum.update(sample.flip());
        facts[1] = checksum.getValue();
    }

    private Handle openHere(Path file, Set<StandardOpenOption> options) throws IOException {
        try {
            // To open a pipe would wait for its writer.
            boolean mayBeNew = options.contains(CREATE) || options.contains(CREATE_NEW);
            if ((!mayBeNew || Files.exists(file))
                    && !Files.readAttributes(file, BasicFileAttributes.class).isRegularFile())
                throw new FileSystemException(file.toString(), null, "it is not a regular file");
            handle = new Handle(FileChannel.open(file, options), team.comm.job());
            return handle;
        } catch (NoSuchFileException e) {
            if (first) throw e;
            throw new NoSuchFileException(
                    file.toString(),
                    null,
                    "rank 0 sees the file, but this host does not; use a folder that all hosts share");
        }
    }
}
