package io.rankwire.internal.os;

import java.lang.foreign.MemorySegment;

/** A POSIX semaphore in memory that Linux processes share. It takes at most 64 bytes. */
public final class SharedSemaphore {
    private static final MemorySegment POST = Libc.function("sem_post");
    private static final MemorySegment WAIT = Libc.function("sem_wait");

    private SharedSemaphore() {}

    public static void create(long address) {
        Libc.callInt(Libc.function("sem_init"), address, 1, 0);
    }

    public static void post(long address) {
        Libc.callInt(POST, address, 0, 0);
    }

    /** Blocks the carrier thread until a post or a signal. */
    public static void await(long address) {
        Libc.callInt(WAIT, address, 0, 0);
    }
}
