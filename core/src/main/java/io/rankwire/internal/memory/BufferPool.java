package io.rankwire.internal.memory;

import io.rankwire.internal.os.NativeHeap;
import java.util.HashSet;
import java.util.Set;

/**
 * Native buffers for unexpected messages and scratch space, aligned to a cache line and reused. For one thread at a time.
 *
 * <p>Sizes are rounded up to one of four classes for each doubling. The 16 bytes before a buffer hold the address to
 * free and, while it is idle, the next idle buffer of its class.
 */
public final class BufferPool implements AutoCloseable {
    private static final long IDLE_LIMIT = 64 << 20;
    private static final int BLOCK = -16;
    private static final int NEXT = -8;

    private final long[] idle = new long[4 * Long.SIZE];
    private final Set<Long> all = new HashSet<>();
    private long idleBytes;

    /** Returns the address of a buffer, or 0 for 0 bytes. */
    public long take(long bytes) {
        if (bytes == 0) return 0;
        int sizeClass = classOf(bytes);
        long buffer = idle[sizeClass];
        if (buffer == 0) return allocate(capacityOf(sizeClass));
        idle[sizeClass] = Raw.getLong(buffer + NEXT);
        idleBytes -= capacityOf(sizeClass);
        return buffer;
    }

    /** Gives back what {@code take(bytes)} returned. */
    public void give(long buffer, long bytes) {
        if (bytes == 0) return;
        int sizeClass = classOf(bytes);
        long capacity = capacityOf(sizeClass);
        if (capacity > IDLE_LIMIT) {
            free(buffer);
            return;
        }
        if (idleBytes + capacity > IDLE_LIMIT) freeIdle();
        Raw.putLong(buffer + NEXT, idle[sizeClass]);
        idle[sizeClass] = buffer;
        idleBytes += capacity;
    }

    /** Frees all buffers, idle or not. */
    @Override
    public void close() {
        freeIdle();
        for (long buffer : all) NativeHeap.free(Raw.getLong(buffer + BLOCK));
        all.clear();
    }

    private long allocate(long capacity) {
        long block = NativeHeap.allocate(capacity + Raw.CACHE_LINE - BLOCK);
        long buffer = Raw.align(block - BLOCK, Raw.CACHE_LINE);
        Raw.putLong(buffer + BLOCK, block);
        all.add(buffer);
        return buffer;
    }

    private void free(long buffer) {
        all.remove(buffer);
        NativeHeap.free(Raw.getLong(buffer + BLOCK));
    }

    private void freeIdle() {
        for (int sizeClass = 0; sizeClass < idle.length; sizeClass++) {
            while (idle[sizeClass] != 0) {
                long buffer = idle[sizeClass];
                idle[sizeClass] = Raw.getLong(buffer + NEXT);
                free(buffer);
            }
        }
        idleBytes = 0;
    }

    private static int classOf(long bytes) {
        long last = Math.max(bytes, Raw.CACHE_LINE) - 1;
        int shift = 61 - Long.numberOfLeadingZeros(last);
        return 4 * shift + (int) (last >>> shift) - 4;
    }

    private static long capacityOf(int sizeClass) {
        return (5L + sizeClass % 4) << (sizeClass / 4);
    }
}
