package io.rankwire.transport.netty;

import io.rankwire.internal.os.NativeHeap;
import org.jspecify.annotations.Nullable;

/** The native memory of one transport's replay buffers, in powers of two. What came back last goes out first. */
final class Chunks implements AutoCloseable {
    /** So that a burst of short frames lies in two at most, which one system call can take. */
    static final int MIN_BYTES = 32 << 10;

    private static final int MAX_SPARE_BYTES = ReplayBuffer.LIMIT_BYTES;

    /** Holds whole frames. */
    static final class Chunk {
        final long address;
        final int capacity;
        int filled;

        @Nullable
        Chunk next;

        private Chunk(int capacity) {
            this.address = NativeHeap.allocateZeroed(capacity);
            this.capacity = capacity;
        }
    }

    /** By the logarithm of their capacity. */
    private final @Nullable Chunk[] spare = new Chunk[Integer.SIZE];

    private int spareBytes;

    static int capacityFor(int bytes) {
        return Math.max(MIN_BYTES, Integer.highestOneBit(bytes - 1) << 1);
    }

    Chunk take(int bytes) {
        int capacity = capacityFor(bytes);
        int size = Integer.numberOfTrailingZeros(capacity);
        Chunk chunk = spare[size];
        if (chunk == null) return new Chunk(capacity);
        spare[size] = chunk.next;
        spareBytes -= capacity;
        chunk.next = null;
        chunk.filled = 0;
        return chunk;
    }

    void give(Chunk chunk) {
        if (spareBytes + chunk.capacity > MAX_SPARE_BYTES) {
            NativeHeap.free(chunk.address);
            return;
        }
        int size = Integer.numberOfTrailingZeros(chunk.capacity);
        chunk.next = spare[size];
        spare[size] = chunk;
        spareBytes += chunk.capacity;
    }

    @Override
    public void close() {
        for (int size = 0; size < spare.length; size++) {
            for (Chunk chunk = spare[size]; chunk != null; chunk = chunk.next) NativeHeap.free(chunk.address);
            spare[size] = null;
        }
        spareBytes = 0;
    }
}
