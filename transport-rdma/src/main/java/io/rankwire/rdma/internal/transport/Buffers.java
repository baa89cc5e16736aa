package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.memory.Raw;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;

/** A port's buffers for sending, and behind them one for inline sends. */
final class Buffers implements AutoCloseable {
    static final int NONE = -1;
    static final int PAYLOAD_BYTES = 16 << 10;
    static final int STRIDE = PAYLOAD_BYTES + Raw.CACHE_LINE;

    final int key;
    final long inline;
    private final Slab slab;

    /** A stack, so that the buffer taken next is still in the processor's cache. */
    private final int[] free;

    private int freeCount;

    Buffers(ProtectionDomain domain, int count) {
        slab = new Slab(domain, count + 1);
        key = slab.key;
        inline = address(count);
        free = new int[count];
        for (int buffer = 0; buffer < count; buffer++) give(buffer);
    }

    long address(int buffer) {
        return slab.address(buffer);
    }

    boolean hasFree() {
        return freeCount > 0;
    }

    /** A buffer for sending, or {@link #NONE}. */
    int take() {
        return freeCount == 0 ? NONE : free[--freeCount];
    }

    void give(int buffer) {
        free[freeCount++] = buffer;
    }

    @Override
    public void close() {
        slab.close();
    }
}
