package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.VerbsException;

/** A port's registered buffers: first those for receiving, then those for sending, then one for inline sends. */
final class Buffers implements AutoCloseable {
    static final int NONE = -1;
    static final int PAYLOAD_BYTES = 16 << 10;
    static final int STRIDE = PAYLOAD_BYTES + Raw.CACHE_LINE;

    final int key;
    final long inline;
    private final long block;
    private final long base;
    private final ProtectionDomain.MemoryRegion region;

    /** A stack, so that the buffer taken next is still in the processor's cache. */
    private final int[] free;

    private int freeCount;

    Buffers(ProtectionDomain domain, Budget budget) {
        int count = budget.receiveBuffers() + budget.sendBuffers();
        long bytes = (count + 1L) * STRIDE;
        block = NativeHeap.allocate(bytes + Raw.CACHE_LINE);
        base = Raw.align(block, Raw.CACHE_LINE);
        try {
            region = domain.register(base, bytes, ProtectionDomain.LOCAL_WRITE);
        } catch (VerbsException e) {
            NativeHeap.free(block);
            throw e;
        }
        key = region.localKey();
        inline = address(count);
        free = new int[budget.sendBuffers()];
        for (int buffer = budget.receiveBuffers(); buffer < count; buffer++) give(buffer);
    }

    long address(int buffer) {
        return base + (long) buffer * STRIDE;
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
        region.close();
        NativeHeap.free(block);
    }
}
