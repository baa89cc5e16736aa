package io.rankwire.io;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Span;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Named arrays in one safetensors file, which all ranks write at once and any number of ranks can read back. So can
 * PyTorch and NumPy, and this class reads their files.
 *
 * {@snippet :
 * Checkpoint.save(world, path, Map.of("weights", Span.of(myShard)));
 * try (Checkpoint saved = Checkpoint.open(world, path)) {
 *     saved.read("weights", myFirstIndex, Span.of(myShard));
 * }
 * }
 *
 * <p>A saved file has checksums, and every byte that is read is checked first. Other programs' files have none, so only
 * their structure and length are. Any thread may use an open checkpoint.
 */
public final class Checkpoint implements Closeable {
    private final SharedFile file;
    private final long dataStart;
    private final Map<String, Entry> entries = new TreeMap<>();
    private final @Nullable Checksums checksums;

    /** Under this object's lock: whole blocks that have been checked, from offset {@link #checkedStart} of the data. */
    private Span checked = Span.of(new byte[0]);

    private long checkedStart;
    private Span buffer = checked;

    private Checkpoint(SharedFile file, long dataStart, Header header) {
        this.file = file;
        this.dataStart = dataStart;
        this.checksums = header.checksums();
        for (Entry entry : header.entries()) entries.put(entry.name(), entry);
    }

    /**
     * Writes a checkpoint, in which each entry is the ranks' spans one after the other. It is a collective. The file
     * appears whole and on the disk, or not at all, as with {@link SharedFile#commit}.
     *
     * @param communicator the ranks
     * @param path the same on all ranks
     * @param entries the same names and types on all ranks; for what all ranks have a copy of, all but one pass an empty span
     * @throws IOException if any rank cannot write
     */
    public static void save(Communicator communicator, Path path, Map<String, ? extends Span> entries)
            throws IOException {
        save(communicator, path, entries, Map.of());
    }

    /**
     * Does as {@link #save(Communicator, Path, Map)}, and gives entries shapes. One without has a single dimension.
     *
     * @param communicator the ranks
     * @param path the same on all ranks
     * @param entries the same names and types on all ranks
     * @param shapes of whole entries, with the last index fastest, and the same on all ranks
     * @throws IOException if any rank cannot write
     */
    public static void save(
            Communicator communicator, Path path, Map<String, ? extends Span> entries, Map<String, long[]> shapes)
            throws IOException {
        checkByteOrder();
        CheckpointWriter.save(communicator, path, entries, shapes);
    }

    /**
     * Opens a safetensors file, whoever wrote it and on however many ranks. It is a collective.
     *
     * @param communicator the ranks
     * @param path the same on all ranks
     * @return the checkpoint
     * @throws IOException if any rank cannot open it, if it is truncated, or if its header is damaged
     */
    public static Checkpoint open(Communicator communicator, Path path) throws IOException {
        checkByteOrder();
        SharedFile file = Opening.open(communicator, path, FileCall.LOAD, EnumSet.of(StandardOpenOption.READ));
        try {
            return file.collective(FileCall.LOAD, () -> load(file));
        } catch (IOException | RuntimeException e) {
            try (file) {
                throw e;
            }
        }
    }

    /** {@return the names of the entries, in their natural order} */
    public Set<String> names() {
        return Collections.unmodifiableSet(entries.keySet());
    }

    /**
     * {@return the type of an entry's elements} Unsigned bytes are {@link DataType#BYTE} too.
     *
     * @param name of an entry
     * @throws UnsupportedOperationException if Java has no such type, as with U32 or F8_E4M3; read such an entry as bytes
     */
    public DataType type(String name) {
        Entry entry = entry(name);
        DataType type = entry.type();
        if (type != null) return type;
        throw new UnsupportedOperationException(
                describe(entry) + ", for which there is no DataType; read it into a span of BYTE");
    }

    /**
     * {@return the number of an entry's elements, over all the ranks that wrote it}
     *
     * @param name of an entry
     */
    public long count(String name) {
        return entry(name).count();
    }

    /**
     * {@return an entry's length in each dimension}
     *
     * @param name of an entry
     */
    public long[] shape(String name) {
        return entry(name).shape().stream().mapToLong(Long::longValue).toArray();
    }

    /**
     * Fills a span with part of an entry. Other ranks take no part.
     *
     * @param name of an entry
     * @param offset the index of the first element, counted in the span's type
     * @param data of the entry's type, or of {@link DataType#BYTE} to take its bytes as they are
     * @throws IOException if it cannot read, or the bytes are damaged; the span gets none of those
     */
    public void read(String name, long offset, Span data) throws IOException {
        Entry entry = entry(name);
        Span bytes = Bytes.writable(data);
        if (!data.type().equals(DataType.BYTE) && !data.type().equals(entry.type()))
            throw new IllegalArgumentException(describe(entry) + ", but the span holds " + data.type());
        long count = (entry.end() - entry.start()) / data.type().bytes();
        if (offset < 0 || data.count() > count - offset) {
            throw new IllegalArgumentException(describe(entry) + ", and offset " + offset + " and count " + data.count()
                    + " do not lie within its " + count + " " + data.type());
        }
        long start = entry.start() + offset * data.type().bytes();
        try (var _ = file.team.comm.job().region("Checkpoint.read")) {
            if (checksums == null) file.moveHere(dataStart + start, bytes, false);
            else readChecked(checksums, start, bytes);
        } catch (IOException e) {
            throw file.team.failedHere("Checkpoint.read of '" + HeaderParser.shown(name) + "'", e);
        }
    }

    /**
     * Frees this rank's part, without waiting for other ranks. Closing again does nothing.
     *
     * @throws IOException if the system reports a failure
     */
    @Override
    public void close() throws IOException {
        file.close();
    }

    @Override
    public String toString() {
        return "Checkpoint[" + file.team.path + ", " + entries.size() + " entries]";
    }

    /** Only rank 0 reads the header from the disk. */
    private static Checkpoint load(SharedFile file) throws IOException {
        Team team = file.team;
        long[] size = new long[1];
        byte[][] json = new byte[1][];
        if (team.comm.rank() == 0) {
            team.attempt(() -> {
                size[0] = file.size();
                long[] length = new long[1];
                if (size[0] >= Long.BYTES) file.moveHere(0, Bytes.writable(Span.of(length)), false);
                json[0] = new byte[HeaderParser.checkLength(length[0], size[0])];
                file.moveHere(Long.BYTES, Span.of(json[0]), false);
            });
        }
        long fileBytes = team.agree(size)[0];
        byte[] bytes = team.comm.bcast(json[0], Codec.BYTES, 0);
        Header[] header = new Header[1];
        team.attempt(() -> header[0] = HeaderParser.parse(bytes, fileBytes));
        team.agree();
        team.part();
        return new Checkpoint(file, Long.BYTES + (long) bytes.length, header[0]);
    }

    private synchronized void readChecked(Checksums sums, long start, Span bytes) throws IOException {
        for (long done = 0; done < bytes.count(); ) {
            long at = start + done;
            if (at < checkedStart || at >= checkedStart + checked.count()) fetch(sums, at, start + bytes.count());
            long length = Math.min(bytes.count() - done, checkedStart + checked.count() - at);
            checked.slice(at - checkedStart, length).copyTo(bytes.slice(done, length));
            done += length;
        }
    }

    /** Reads and checks the blocks from one offset of the data towards another, as far as the buffer goes. */
    private void fetch(Checksums sums, long from, long to) throws IOException {
        long block = sums.blockBytes();
        if (buffer.count() == 0) {
            long bytes = Math.min(sums.dataBytes(), Math.max(block, Handle.BUFFER_BYTES));
            buffer = file.team.comm.job().allocate(DataType.BYTE, bytes);
        }
        checked = buffer.slice(0, 0);
        checkedStart = from - from % block;
        long end = Math.min(sums.dataBytes(), Math.ceilDiv(to, block) * block);
        Span blocks = buffer.slice(0, Math.min(buffer.count(), end - checkedStart));
        file.moveHere(dataStart + checkedStart, blocks, false);
        long damage = sums.findDamage(checkedStart, blocks.segment().asByteBuffer());
        if (damage >= 0) {
            throw new IOException(
                    "it is damaged: the block at offset " + (dataStart + damage) + " does not match its checksum");
        }
        checked = blocks;
    }

    private Entry entry(String name) {
        Entry entry = name == null ? null : entries.get(name);
        if (entry != null) return entry;
        throw new IllegalArgumentException(file.team.path + " has no entry '" + HeaderParser.shown(name) + "'; it has "
                + HeaderParser.shown(entries.keySet().toString()));
    }

    private String describe(Entry entry) {
        DataType type = entry.type();
        return file.team.path + ": entry '" + HeaderParser.shown(entry.name()) + "' holds "
                + (type == null ? entry.dtype() : type);
    }

    private static void checkByteOrder() {
        if (!ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN))
            throw new UnsupportedOperationException("safetensors files are little-endian, and this machine is not");
    }
}
