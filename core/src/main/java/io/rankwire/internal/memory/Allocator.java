package io.rankwire.internal.memory;

import io.rankwire.internal.os.HugePages;
import io.rankwire.internal.os.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Zeroed native memory that the garbage collector frees. What is long enough for a single copy lies in huge pages, which
 * the kernel copies from three times as fast. Pieces of less than half such a page share one, and it goes with the last.
 */
public final class Allocator {
    /**
     * From this size the kernel's copy between huge pages beats two copies through shared memory, in jrun bench. A
     * message of just 64 KiB is still eager, and so copied twice.
     */
    public static final long LONG_BYTES = (64 << 10) + 1;

    private static final int PAGE = 4096;

    private static MemorySegment rest = MemorySegment.NULL;

    private Allocator() {}

    /** May return more than was asked for. */
    public static MemorySegment allocate(long bytes) {
        if (Platform.LINUX && bytes >= HugePages.BYTES / 2) return hugePages(bytes);
        if (Platform.LINUX && bytes >= LONG_BYTES) return piece(Raw.align(bytes, PAGE));
        long alignment = bytes >= PAGE ? PAGE : Raw.CACHE_LINE;
        return Arena.ofAuto().allocate(Raw.align(bytes, alignment), alignment);
    }

    private static synchronized MemorySegment piece(long bytes) {
        if (rest.byteSize() < bytes) rest = hugePages(bytes);
        MemorySegment piece = rest.asSlice(0, bytes);
        rest = rest.asSlice(bytes);
        return piece;
    }

    private static MemorySegment hugePages(long bytes) {
        MemorySegment memory = Arena.ofAuto().allocate(Raw.align(bytes, HugePages.BYTES), HugePages.BYTES);
        HugePages.request(memory);
        return memory;
    }
}
