package io.rankwire.internal.memory;

import io.rankwire.internal.os.HugePages;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.internal.os.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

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

    private static final Set<MemorySegment.Scope> SCOPES =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static MemorySegment rest = MemorySegment.NULL;

    private Allocator() {}

    /** May return more than was asked for. Throws {@link OutOfMemoryError}, with the size, if the system has no room. */
    public static MemorySegment allocate(long bytes) {
        if (Platform.LINUX && bytes >= HugePages.BYTES / 2) return hugePages(bytes);
        if (Platform.LINUX && bytes >= LONG_BYTES) return piece(Raw.align(bytes, PAGE));
        return block(bytes, bytes >= PAGE ? PAGE : Raw.CACHE_LINE);
    }

    /** Whether a scope is that of memory from {@link #allocate}, which has the same pages for as long as it lives. */
    public static boolean owns(MemorySegment.Scope scope) {
        return SCOPES.contains(scope);
    }

    private static synchronized MemorySegment piece(long bytes) {
        if (rest.byteSize() < bytes) rest = hugePages(bytes);
        MemorySegment piece = rest.asSlice(0, bytes);
        rest = rest.asSlice(bytes);
        return piece;
    }

    private static MemorySegment hugePages(long bytes) {
        MemorySegment memory = block(bytes, HugePages.BYTES);
        HugePages.request(memory);
        return memory;
    }

    /** From the C library, since an automatic arena's own memory would be capped by {@code -Xmx}. */
    @SuppressWarnings("restricted")
    private static MemorySegment block(long wantedBytes, long alignment) {
        long bytes = Raw.align(wantedBytes, alignment);
        if (!NativePressure.makeRoom(bytes))
            throw shortage(wantedBytes, "that is more than this machine or container has");
        long address = reserve(bytes + alignment, wantedBytes);
        Arena arena = Arena.ofAuto();
        NativePressure.track(arena.scope(), bytes, new Freeing(address));
        SCOPES.add(arena.scope());
        return MemorySegment.ofAddress(Raw.align(address, alignment))
                .reinterpret(bytes, arena, null)
                .fill((byte) 0);
    }

    private static long reserve(long bytes, long wantedBytes) {
        try {
            return NativeHeap.allocate(bytes);
        } catch (OutOfMemoryError first) {
            NativePressure.collect();
        }
        try {
            return NativeHeap.allocate(bytes);
        } catch (OutOfMemoryError again) {
            throw shortage(wantedBytes, "the system refuses; see ulimit -v");
        }
    }

    private static OutOfMemoryError shortage(long wantedBytes, String reason) {
        return new OutOfMemoryError("cannot allocate " + wantedBytes + " bytes of native memory, beside the "
                + NativePressure.held() + " that Rankwire has allocated already: " + reason);
    }

    private record Freeing(long address) implements Runnable {
        @Override
        public void run() {
            NativeHeap.free(address);
        }
    }
}
