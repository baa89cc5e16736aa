package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Calls into libibverbs, which stays loaded once it is. */
final class Library {
    private static final String NAME = "libibverbs.so.1";
    private static final int RTLD_NOW = 2;
    private static final int F_GETFL = 3;
    private static final int F_SETFL = 4;
    private static final int O_NONBLOCK = 0x800;
    private static final long HANDLE =
            withText(NAME, name -> Libc.call(Libc.function("dlopen"), name, RTLD_NOW, 0, 0, 0, 0));

    private Library() {}

    static void require() throws TransportUnavailableException {
        // The newest of the functions that are used.
        if (HANDLE == 0 || find("_ibv_query_gid_ex") == 0) {
            throw new TransportUnavailableException(NAME + " is missing, or older than rdma-core 32; install"
                    + " libibverbs1 and ibverbs-providers (Debian) or libibverbs (Red Hat)");
        }
    }

    /** Calls a function of up to six arguments, and returns what it did. */
    static long call(String function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, 6);
        return Libc.callWithErrno(function(function), all[0], all[1], all[2], all[3], all[4], all[5]);
    }

    /** Calls a function that returns null on failure. */
    static long create(String function, long... arguments) {
        long created = call(function, arguments);
        if (created == 0) throw failure(function, Libc.errno());
        return created;
    }

    /** Calls a function that returns 0 on success. */
    static void run(String function, long... arguments) {
        check(function, (int) call(function, arguments));
    }

    /** Most verbs return their error number, and a few return -1 and set {@code errno}. */
    static void check(String function, int result) {
        if (result != 0) throw failure(function, result > 0 ? result : Libc.errno());
    }

    /** Makes a read of one of the library's event descriptors fail at once when it has nothing. */
    static void stopBlocking(int descriptor) {
        int flags = Libc.attempt(Libc.function("fcntl"), descriptor, F_GETFL, 0, 0, 0, 0);
        check(
                "fcntl",
                flags < 0
                        ? flags
                        : Libc.attempt(Libc.function("fcntl"), descriptor, F_SETFL, flags | O_NONBLOCK, 0, 0, 0));
    }

    /** For a function that is called often. */
    static MemorySegment function(String name) {
        return MemorySegment.ofAddress(find(name));
    }

    /** One of the function pointers in a device's context. */
    static MemorySegment operation(long context, int offset) {
        return MemorySegment.ofAddress(Raw.getLong(context + offset));
    }

    private static VerbsException failure(String function, int errno) {
        return new VerbsException(function + ": " + Libc.describe(errno), errno);
    }

    private static long find(String function) {
        return withText(function, name -> Libc.call(Libc.function("dlsym"), HANDLE, name, 0, 0, 0, 0));
    }

    private static long withText(String text, java.util.function.LongUnaryOperator use) {
        try (Arena arena = Arena.ofConfined()) {
            return use.applyAsLong(arena.allocateFrom(text).address());
        }
    }
}
