package io.rankwire.internal.transport.shm;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.MemoryFile;
import io.rankwire.internal.os.Platform;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The memory that the ranks of a host share. Their first rank creates it, and takes its name away once all have mapped
 * it. On Linux it never has a name, unless the user asks for a folder.
 */
public final class HostSegment implements AutoCloseable {
    private static final String REMEDY = "; set RANKWIRE_SHM_DIR to a folder with room that all ranks of the host see";

    /** By identity: the segments that this JVM's hosted ranks have mapped. */
    private static final Map<Long, WeakReference<MemorySegment>> SHARED = new HashMap<>();

    /** Null for a hosted rank. */
    private final @Nullable Arena arena;

    private final long bytes;
    private @Nullable MemoryFile memoryFile;
    private @Nullable Path namedFile;
    private MemorySegment memory = MemorySegment.NULL;

    /** The mapping lasts as long as the arena. */
    public HostSegment(long bytes, Arena arena) {
        this.arena = arena;
        this.bytes = bytes;
    }

    /**
     * For a rank that shares its JVM, and with it one mapping, so that each page is faulted in once. The collector ends that
     * once all of them have closed it.
     */
    HostSegment(long bytes) {
        this.arena = null;
        this.bytes = bytes;
    }

    public MemorySegment memory() {
        return memory;
    }

    long base() {
        return memory.address();
    }

    /** Creates and maps the segment, stamps it with {@code identity}, and returns the path by which others open it. */
    public Path create(Optional<Path> folder, long identity) throws TransportUnavailableException {
        try {
            Path path;
            if (Platform.LINUX && folder.isEmpty()) {
                memoryFile = MemoryFile.create("rankwire");
                path = memoryFile.path();
            } else {
                Path parent = folder.orElse(Path.of(System.getProperty("java.io.tmpdir")));
                path = namedFile =
                        Files.createTempFile(parent, "rankwire-", ".shm").toAbsolutePath();
                reserve(path);
            }
            try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
                map(file, identity);
            }
            Raw.putLongRelease(base(), identity);
            return path;
        } catch (IOException e) {
            long mebibytes = Math.ceilDiv(bytes, 1 << 20);
            throw new TransportUnavailableException(
                    "cannot create " + mebibytes + " MiB of shared memory: " + e + REMEDY, e);
        }
    }

    /** Maps the segment that another rank created. */
    public void attach(Path path, long identity) throws TransportUnavailableException {
        try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
            // In another process namespace, the same path can lead to any file.
            if (file.size() != bytes) throw new IOException("it is another file here");
            map(file, identity);
            if (Raw.getLongAcquire(base()) != identity) throw new IOException("it is another job's here");
        } catch (IOException e) {
            throw new TransportUnavailableException("cannot open shared memory at " + path + ": " + e + REMEDY, e);
        }
    }

    /** After this nobody else can open the segment, and it goes with the last process that has mapped it. */
    public void unlink() {
        if (memoryFile != null) memoryFile.close();
        memoryFile = null;
        try {
            if (namedFile != null) Files.deleteIfExists(namedFile);
            namedFile = null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        unlink();
        if (arena != null) arena.close();
        else memory = MemorySegment.NULL;
    }

    private void map(FileChannel file, long identity) throws IOException {
        if (arena != null) {
            memory = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
            return;
        }
        synchronized (SHARED) {
            WeakReference<MemorySegment> known = SHARED.get(identity);
            MemorySegment mapping = known == null ? null : known.get();
            memory = mapping != null ? mapping : file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
            SHARED.put(identity, new WeakReference<>(memory));
        }
    }

    /** Writes every page, since touching one that a full file system cannot supply would kill the JVM with SIGBUS. */
    private void reserve(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            ByteBuffer zeros = ByteBuffer.allocate(64 << 10);
            for (long written = 0; written < bytes; ) {
                written += file.write(zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - written)));
            }
        }
    }
}
