package io.rankwire.cuda.internal;

import io.rankwire.cuda.internal.CopyQueue.Buffer;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a flow while it is on the host: in a pinned buffer, or <em>parked</em> in plain memory. Another flow's thread may
 * park it. So it moves only under the {@link Stager}'s monitor and then its own, and its bytes are copied under its own.
 */
final class Chunk {
    /** Where it lies in its flow. */
    final long start;

    final long length;

    /** Under the stager's monitor, as are the next two. */
    @Nullable
    Buffer buffer;

    long pinnedNs;

    /** Whether the device may still be copying it. */
    boolean underWay;

    /** For an upload, by its own thread: how many bytes have come, and whether it has been started. */
    long filled;

    boolean started;

    private long parked;

    Chunk(long start, long length) {
        this.start = start;
        this.length = length;
    }

    /** {@code offset} is in its flow, here and below. */
    synchronized void copyTo(long offset, long address, long bytes) {
        Raw.copy(room() + offset - start, address, bytes);
    }

    synchronized void copyFrom(long offset, long address, long bytes) {
        Raw.copy(address, room() + offset - start, bytes);
    }

    synchronized void pin(Buffer pinned) {
        if (parked != 0) Raw.copy(parked, pinned.address(), length);
        discard();
        buffer = pinned;
        pinnedNs = System.nanoTime();
    }

    /** Moves it out of its buffer, which is then the caller's. */
    synchronized void park() {
        long plain = NativeHeap.allocate(length);
        Raw.copy(room(), plain, length);
        parked = plain;
        buffer = null;
    }

    synchronized void discard() {
        if (parked != 0) NativeHeap.free(parked);
        parked = 0;
        buffer = null;
    }

    private long room() {
        if (buffer != null) return buffer.address();
        if (parked == 0) parked = NativeHeap.allocate(length);
        return parked;
    }
}
