package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Copies between this process and another in one step of under 2 GiB, on Linux. An instance serves one thread at a time. */
public final class ProcessMemory {
    private static final @Nullable MemorySegment READ = Libc.find("process_vm_readv");
    private static final @Nullable MemorySegment WRITE = Libc.find("process_vm_writev");

    /** The local and the remote {@code iovec}. */
    private final MemorySegment vectors = Arena.ofAuto().allocate(JAVA_LONG, 4);

    /** A segment's own accessors take a cold JVM some 10 ms to link, and are slow until they are compiled. */
    private final ByteBuffer fields = vectors.asByteBuffer().order(ByteOrder.nativeOrder());

    public static int ownId() {
        return Libc.callInt(Libc.function("getpid"), 0, 0, 0);
    }

    /** Equal for two processes of a machine exactly when a process id means the same to both; 0 if unknown. */
    public static long idNamespace() {
        try {
            return (Long) Files.getAttribute(Path.of("/proc/self/ns/pid"), "unix:ino");
        } catch (IOException unknown) {
            return 0;
        }
    }

    /** Returns the number of bytes copied, or -1 with {@link Libc#errno()} set. */
    public long read(int process, long local, long remote, long bytes) {
        return copy(READ, process, local, remote, bytes);
    }

    /** Returns the number of bytes copied, or -1 with {@link Libc#errno()} set. */
    public long write(int process, long local, long remote, long bytes) {
        return copy(WRITE, process, local, remote, bytes);
    }

    private long copy(@Nullable MemorySegment function, int process, long local, long remote, long bytes) {
        if (function == null) return -1; // Which fails the trial copy, so that ranks copy twice.
        fields.putLong(0, local).putLong(8, bytes).putLong(16, remote).putLong(24, bytes);
        return Libc.attempt(function, process, vectors.address(), 1, vectors.address() + 16, 1, 0);
    }
}
