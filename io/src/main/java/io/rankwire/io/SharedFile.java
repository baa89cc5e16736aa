package io.rankwire.io;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.Span;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A file that all ranks of a communicator read or write at once. Every host must see it under the same path.
 *
 * {@snippet :
 * try (SharedFile file = SharedFile.create(world, path)) {
 *     file.append(Span.of(myBytes));
 *     file.commit();
 * }
 * }
 *
 * <p>Offsets and lengths are in bytes, and a span's elements are stored in the machine's byte order. Any thread may read
 * and write. All ranks make the collective calls in the same order, each from one thread at a time. One that fails on any
 * rank throws on all, with that rank's host and cause. Other ranks are sure to see a rank's writes after {@link #sync}.
 *
 * <p>As with a {@link java.nio.channels.FileChannel}, a thread that is interrupted while it reads or writes closes the file for
 * its rank, whose later calls throw.
 *
 * <p>An asynchronous call runs on a virtual thread, so its span must not be in a confined arena. Until its future is
 * done, the program must not change a span that is written, or use one that is filled. Cancelling it has no effect.
 */
public final class SharedFile implements Closeable {
    final Team team;
    private final Handle handle;
    private final Set<StandardOpenOption> options;
    private final Background background = new Background();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Null for a file that is used in place. */
    private final @Nullable Draft draft;

    /** The first write that failed. The program may never have looked at its future. */
    private final AtomicReference<@Nullable Exception> lostWrite = new AtomicReference<>();

    SharedFile(Team team, Handle handle, @Nullable Draft draft, Set<StandardOpenOption> options) {
        this.team = team;
        this.handle = handle;
        this.draft = draft;
        this.options = options;
    }

    /**
     * Begins a new file, which appears under its name only at {@link #commit}. Until then an earlier file of that name
     * stays as it is. It is a collective.
     *
     * @param communicator the ranks
     * @param path the same on all ranks, in a folder that exists
     * @return the file, empty and open for reading and writing
     * @throws IOException if any rank cannot write there
     */
    public static SharedFile create(Communicator communicator, Path path) throws IOException {
        return Opening.create(communicator, path, FileCall.CREATE);
    }

    /**
     * Opens a file to read it, or with options to change it in place. It is a collective.
     *
     * @param communicator the ranks
     * @param path the same on all ranks
     * @param options none for {@code READ}; or {@code WRITE} with any of {@code READ}, {@code CREATE}, {@code CREATE_NEW}
     *     and {@code TRUNCATE_EXISTING}
     * @return the file
     * @throws IOException if any rank cannot open it; where it fits, this is on all ranks a {@link
     *     java.nio.file.NoSuchFileException}, {@link java.nio.file.FileAlreadyExistsException} or {@link
     *     java.nio.file.AccessDeniedException}
     */
    public static SharedFile open(Communicator communicator, Path path, StandardOpenOption... options)
            throws IOException {
        Set<StandardOpenOption> chosen =
                options.length == 0 ? EnumSet.of(StandardOpenOption.READ) : EnumSet.copyOf(List.of(options));
        return Opening.open(communicator, path, FileCall.OPEN, chosen);
    }

    /**
     * {@return the number of bytes, as this rank sees it now}
     *
     * @throws IOException if the system cannot tell
     */
    public long size() throws IOException {
        checkOpen();
        try {
            return handle.channel.size();
        } catch (IOException e) {
            throw team.failedHere("SharedFile.size", e);
        }
    }

    /**
     * Fills a span from the file. Other ranks take no part.
     *
     * @param offset of the first byte
     * @param data takes the bytes
     * @throws IOException if it cannot; an {@link java.io.EOFException} if the file ends too soon
     */
    public void read(long offset, Span data) throws IOException {
        read(pieceOf(offset, data), data);
    }

    /**
     * Fills a span from pieces of the file that lie apart. Other ranks take no part.
     *
     * @param pieces from {@link Blocks#at}, in bytes, and together as long as the span
     * @param data takes their bytes, one piece after the other
     * @throws IOException if it cannot; an {@link java.io.EOFException} if the file ends too soon
     */
    public void read(Blocks pieces, Span data) throws IOException {
        alone("SharedFile.read", pieces, data, false).run();
    }

    /**
     * Writes a span. Other ranks take no part.
     *
     * @param offset of the first byte; a gap before it reads as zeros
     * @param data the bytes
     * @throws IOException if it cannot, after which {@link #commit} fails too
     */
    public void write(long offset, Span data) throws IOException {
        write(pieceOf(offset, data), data);
    }

    /**
     * Writes a span to pieces of the file that lie apart. Other ranks take no part.
     *
     * @param pieces from {@link Blocks#at}, in bytes, and together as long as the span
     * @param data their bytes, one piece after the other
     * @throws IOException if it cannot, after which {@link #commit} fails too
     */
    public void write(Blocks pieces, Span data) throws IOException {
        alone("SharedFile.write", pieces, data, true).run();
    }

    /**
     * Starts {@link #read(long, Span)}.
     *
     * @param offset of the first byte
     * @param data takes the bytes
     * @return its future
     */
    public CompletableFuture<Void> readAsync(long offset, Span data) {
        return readAsync(pieceOf(offset, data), data);
    }

    /**
     * Starts {@link #read(Blocks, Span)}.
     *
     * @param pieces in bytes, and together as long as the span
     * @param data takes their bytes
     * @return its future
     */
    public CompletableFuture<Void> readAsync(Blocks pieces, Span data) {
        return background.start(false, alone("SharedFile.readAsync", pieces, data, false));
    }

    /**
     * Starts {@link #write(long, Span)}.
     *
     * @param offset of the first byte
     * @param data the bytes
     * @return its future
     */
    public CompletableFuture<Void> writeAsync(long offset, Span data) {
        return writeAsync(pieceOf(offset, data), data);
    }

    /**
     * Starts {@link #write(Blocks, Span)}.
     *
     * @param pieces in bytes, and together as long as the span
     * @param data their bytes
     * @return its future
     */
    public CompletableFuture<Void> writeAsync(Blocks pieces, Span data) {
        return background.start(false, alone("SharedFile.writeAsync", pieces, data, true));
    }

    /**
     * Does as {@link #read(long, Span)}, as a collective in which a few ranks read short pieces for all.
     *
     * @param offset of this rank's first byte
     * @param data takes this rank's bytes, and may be empty
     * @throws IOException if any rank cannot
     */
    public void readAll(long offset, Span data) throws IOException {
        readAll(pieceOf(offset, data), data);
    }

    /**
     * Does as {@link #read(Blocks, Span)}, as a collective that gathers all ranks' short pieces into a few long reads.
     *
     * @param pieces this rank's, in bytes, and together as long as the span
     * @param data takes their bytes, and may be empty
     * @throws IOException if any rank cannot
     */
    public void readAll(Blocks pieces, Span data) throws IOException {
        checkOpen();
        background.awaitCollectives();
        together("SharedFile.readAll", pieces, data, false);
    }

    /**
     * Does as {@link #write(long, Span)}, as a collective in which a few ranks write short pieces for all.
     *
     * @param offset of this rank's first byte
     * @param data this rank's bytes, and may be empty
     * @throws IOException if any rank cannot
     */
    public void writeAll(long offset, Span data) throws IOException {
        writeAll(pieceOf(offset, data), data);
    }

    /**
     * Does as {@link #write(Blocks, Span)}, as a collective that gathers all ranks' short pieces into a few long writes.
     * Where pieces overlap, each byte is that of one of them.
     *
     * @param pieces this rank's, in bytes, and together as long as the span
     * @param data their bytes, and may be empty
     * @throws IOException if any rank cannot
     */
    public void writeAll(Blocks pieces, Span data) throws IOException {
        checkOpen();
        background.awaitCollectives();
        together("SharedFile.writeAll", pieces, data, true);
    }

    /**
     * Starts {@link #readAll(Blocks, Span)}. Later collective calls on the file come after it.
     *
     * @param pieces this rank's, in bytes, and together as long as the span
     * @param data takes their bytes
     * @return its future
     */
    public CompletableFuture<Void> readAllAsync(Blocks pieces, Span data) {
        checkOpen();
        return background.start(true, () -> together("SharedFile.readAllAsync", pieces, data, false));
    }

    /**
     * Starts {@link #writeAll(Blocks, Span)}. Later collective calls on the file come after it.
     *
     * @param pieces this rank's, in bytes, and together as long as the span
     * @param data their bytes
     * @return its future
     */
    public CompletableFuture<Void> writeAllAsync(Blocks pieces, Span data) {
        checkOpen();
        return background.start(true, () -> together("SharedFile.writeAllAsync", pieces, data, true));
    }

    /**
     * Adds each rank's span to the end of the file, in rank order. It is a collective, and may be called many times.
     *
     * @param data this rank's bytes, and may be empty
     * @return the offset at which they lie
     * @throws IOException if any rank cannot
     */
    public long append(Span data) throws IOException {
        return collective(FileCall.APPEND, () -> {
            team.attempt(() -> Bytes.readable(data));
            long offset = agreedSize() + team.comm.exclusiveScan(data.bytes(), Op.SUM);
            together("SharedFile.append", pieceOf(offset, data), data, true);
            return offset;
        });
    }

    /**
     * Divides the lines of a UTF-8 file among the ranks: rank 0 gets the first ones, rank 1 the next, and each about as many
     * bytes. It is a collective. The lines are read as the stream is used, so use it before the file is closed.
     *
     * <p>A line ends with LF, CR LF or CR, which is left out, and so is a byte-order mark. The stream throws {@link
     * java.io.UncheckedIOException}, with the offset, at malformed UTF-8 or a line of more than 256 MiB.
     *
     * @return this rank's lines, in order
     * @throws IOException if any rank cannot read
     */
    public Stream<String> lines() throws IOException {
        return collective(FileCall.LINES, () -> {
            require(StandardOpenOption.READ);
            long size = agreedSize();
            Lines[] lines = new Lines[1];
            team.attempt(() -> lines[0] = new Lines(team, handle, size));
            team.agree();
            return StreamSupport.stream(lines[0], false);
        });
    }

    /**
     * Cuts the file, or lengthens it with zeros. It is a collective.
     *
     * @param bytes the new size, the same on all ranks
     * @throws IOException if it cannot
     */
    public void setSize(long bytes) throws IOException {
        if (bytes < 0) throw new IllegalArgumentException(team.path + ": setSize: the size is " + bytes);
        collective(FileCall.SET_SIZE, () -> {
            require(StandardOpenOption.WRITE);
            // A host's cached writes must not reach the server after the cut.
            team.attempt(() -> handle.channel.force(false));
            team.agreeOn(bytes, "size");
            if (team.comm.rank() == 0) team.attempt(() -> resize(bytes));
            return team.agree();
        });
    }

    /**
     * Waits for all ranks' writes, and puts them on the disk, where every rank can read them. It is a collective.
     *
     * @throws IOException if it cannot, or a write has failed on any rank
     */
    public void sync() throws IOException {
        collective(FileCall.SYNC, () -> {
            team.attempt(this::flush);
            return team.agree();
        });
    }

    /**
     * Puts a created file on the disk, gives it its name in one step, and closes it. It is a collective. If it fails, the
     * name still stands for the whole of the earlier file, or if a rank is lost at the last moment, for the whole of this one.
     *
     * @throws IOException if it cannot, or a write has failed on any rank
     * @throws IllegalStateException if the file was not made by {@link #create}
     */
    public void commit() throws IOException {
        if (draft == null)
            throw new IllegalStateException(team.path + ": commit: it is used in place; call sync(), or use create()");
        collective(FileCall.COMMIT, () -> {
            team.attempt(this::flush);
            team.attempt(handle.channel::close);
            team.agree();
            if (team.comm.rank() == 0) team.attempt(draft::publish);
            return team.agree();
        });
        closed.set(true);
        team.part();
        team.leave(null);
    }

    /**
     * Waits for this rank's asynchronous calls, and frees its part. A created file that has not been committed is
     * deleted. This is no collective: ranks that go on to one get an exception. Closing again does nothing.
     *
     * @throws IOException if the system reports a failure
     */
    @Override
    public void close() throws IOException {
        if (closed.getAndSet(true)) return;
        background.awaitAll();
        try (var _ = handle.channel) {
            team.leave(lostWrite.get());
            if (draft != null) draft.discard();
        } catch (IOException e) {
            throw team.failedHere("SharedFile.close", e);
        }
    }

    @Override
    public String toString() {
        return "SharedFile[" + team.path + "]";
    }

    /** For a checkpoint, whose failures have its own name. {@code bytes} is as {@link Bytes} gives it. */
    void moveHere(long offset, Span bytes, boolean write) throws IOException {
        checkOpen();
        handle.move(offset, bytes, write);
    }

    /** Runs a collective call, after this rank's asynchronous ones. */
    <T> T collective(FileCall call, Team.Body<T> body) throws IOException {
        checkOpen();
        background.awaitAll();
        return team.make(call, body);
    }

    private Team.Work alone(String method, Blocks pieces, Span data, boolean write) {
        checkOpen();
        checked(pieces, data, write);
        return () -> {
            try (var _ = team.comm.job().region(method)) {
                handle.move(pieces, write ? Bytes.readable(data) : Bytes.writable(data), write);
            } catch (IOException e) {
                if (write) lostWrite.compareAndSet(null, e);
                throw team.failedHere(method, e);
            } catch (RuntimeException e) {
                if (write) lostWrite.compareAndSet(null, e);
                throw e;
            } catch (Error e) {
                if (write) lostWrite.compareAndSet(null, new IOException("an earlier write has failed: " + e, e));
                throw e;
            }
        };
    }

    private void together(String method, Blocks pieces, Span data, boolean write) throws IOException {
        try {
            team.make(write ? FileCall.WRITE_ALL : FileCall.READ_ALL, method, () -> {
                var access = new TwoPhase(team, handle, write);
                team.attempt(() -> access.begin(pieces, checked(pieces, data, write)));
                access.finish();
                return access;
            });
        } catch (IOException | RuntimeException | Error e) {
            if (write)
                lostWrite.compareAndSet(null, new IOException("an earlier write has failed: " + e.getMessage(), e));
            throw e;
        }
    }

    private Span checked(Blocks pieces, Span data, boolean write) {
        require(write ? StandardOpenOption.WRITE : StandardOpenOption.READ);
        Span bytes = write ? Bytes.readable(data) : Bytes.writable(data);
        if (pieces == null) throw new IllegalArgumentException(team.path + ": the pieces are null");
        long left = bytes.count();
        for (int piece = 0; piece < pieces.size() && left >= 0; piece++) left -= pieces.count(piece);
        if (left == 0) return bytes;
        throw new IllegalArgumentException(team.path + ": the pieces are " + (left < 0 ? "longer" : "shorter")
                + " than the span's " + bytes.count() + " bytes; count them in bytes, not in elements");
    }

    private Blocks pieceOf(long offset, Span data) {
        if (data == null) throw new IllegalArgumentException(team.path + ": the span is null");
        if (offset < 0 || offset + data.bytes() < 0)
            throw new IllegalArgumentException(team.path + ": the offset is " + offset + "; it must be from 0");
        return Blocks.at(new long[] {offset}, new long[] {data.bytes()});
    }

    /** A host may not yet see the others' writes, but it sees its own. */
    private long agreedSize() throws IOException {
        long[] size = new long[1];
        team.attempt(() -> size[0] = handle.channel.size());
        return team.agree(size)[0];
    }

    private void resize(long bytes) throws IOException {
        if (bytes > handle.channel.size()) handle.channel.write(ByteBuffer.allocate(1), bytes - 1);
        else handle.channel.truncate(bytes);
        handle.channel.force(true);
    }

    /** A draft with a hole must never be committed, but a file that is used in place can be written again. */
    private void flush() throws IOException {
        Exception lost = draft == null ? lostWrite.getAndSet(null) : lostWrite.get();
        if (lost != null) throw new IOException(Trouble.of(lost).text(), lost);
        try {
            if (options.contains(StandardOpenOption.WRITE)) handle.channel.force(true);
        } catch (IOException e) {
            // The system reports a failed write-back only once.
            if (draft != null) lostWrite.compareAndSet(null, e);
            throw e;
        }
    }

    private void require(StandardOpenOption mode) {
        if (!options.contains(mode)) throw new IllegalStateException(team.path + ": it was opened without " + mode);
    }

    private void checkOpen() {
        if (closed.get()) throw new IllegalStateException(team.path + ": it is closed");
    }
}
