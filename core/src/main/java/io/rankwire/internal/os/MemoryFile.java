package io.rankwire.internal.os;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * A Linux file that lives in memory and has no name. It does not count against {@code /dev/shm}, only its owner's
 * processes can open it, and it goes when the last of them does, however they end.
 */
public final class MemoryFile implements AutoCloseable {
    private static final int CLOSE_ON_EXEC = 1;

    private final int descriptor;

    private MemoryFile(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Makes an empty file; {@code label} shows in {@code /proc/PID/maps}. */
    public static MemoryFile create(String label) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            // allocateFrom would link a type switch, which takes 6 ms while all ranks of the host wait.
            MemorySegment text = arena.allocate(label.length() + 1L);
            text.asByteBuffer().put(label.getBytes(StandardCharsets.US_ASCII));
            long name = text.address();
            MemorySegment wrapper = Libc.find("memfd_create");
            int descriptor = wrapper != null
                    ? Libc.attempt(wrapper, name, CLOSE_ON_EXEC, 0, 0, 0, 0)
                    : Libc.attempt(Libc.function("syscall"), systemCall(), name, CLOSE_ON_EXEC, 0, 0, 0);
            if (descriptor < 0) throw new IOException("memfd_create: " + Libc.describe(Libc.errno()));
            return new MemoryFile(descriptor);
        }
    }

    /** The kernel had it four years before glibc. */
    private static int systemCall() throws IOException {
        return switch (System.getProperty("os.arch")) {
            case "amd64" -> 319;
            case "aarch64" -> 279;
            default -> throw new IOException("this system's C library has no memfd_create");
        };
    }

    /** How processes open the file until it is closed here. */
    public Path path() {
        return Path.of("/proc", Integer.toString(ProcessMemory.ownId()), "fd", Integer.toString(descriptor));
    }

    @Override
    public void close() {
        Libc.callInt(Libc.function("close"), descriptor, 0, 0);
    }
}
