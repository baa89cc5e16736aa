package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.VerbsException;

/** Some message buffers under one registration. */
final class Slab implements AutoCloseable {
    final int key;
    private final long block;
    private final long base;
    private final ProtectionDomain.MemoryRegion region;

    Slab(ProtectionDomain domain, int buffers) {
        long bytes = (long) buffers * Buffers.STRIDE;
        block = NativeHeap.allocate(bytes + Raw.CACHE_LINE);
        base = Raw.align(block, Raw.CACHE_LINE);
        try {
            region = domain.register(base, bytes, ProtectionDomain.LOCAL_WRITE | ProtectionDomain.RELAXED_ORDERING);
        } catch (VerbsException e) {
            NativeHeap.free(block);
            throw e;
        }
        key = region.localKey();
    }

    long address(int buffer) {
        return base + (long) buffer * Buffers.STRIDE;
    }

    @Override
    public void close() {
        region.close();
        NativeHeap.free(block);
    }
}
