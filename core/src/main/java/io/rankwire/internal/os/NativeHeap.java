package io.rankwire.internal.os;

import java.lang.foreign.MemorySegment;

/** The C library's allocator, on any platform. Unlike an arena's, its memory is freed cheaply from any thread. */
public final class NativeHeap {
    private static final MemorySegment MALLOC = Libc.function("malloc");
    private static final MemorySegment CALLOC = Libc.function("calloc");
    private static final MemorySegment FREE = Libc.function("free");

    private NativeHeap() {}

    public static long allocate(long bytes) {
        return checked(Libc.call(MALLOC, bytes, 0, 0, 0, 0, 0), bytes);
    }

    /** Zeroed memory. A large block costs nothing until its pages are touched. */
    public static long allocateZeroed(long bytes) {
        return checked(Libc.call(CALLOC, bytes, 1, 0, 0, 0, 0), bytes);
    }

    public static void free(long address) {
        Libc.callInt(FREE, address, 0, 0);
    }

    private static long checked(long address, long bytes) {
        if (address == 0) throw new OutOfMemoryError("cannot allocate " + bytes + " bytes of native memory");
        return address;
    }
}
