package io.rankwire.transport.netty;

import io.rankwire.internal.os.NativeHeap;

/** Native buffers for input, which lanes borrow only while they hold bytes, so the same few stay in the cache. */
final class Buffers implements AutoCloseable {
    /** The longest frame, behind the short ones of one read. */
    static final int BYTES = Frames.MAX_DATA_BYTES + (64 << 10);

    private final long[] spare = new long[16];
    private int spares;

    long take() {
        return spares > 0 ? spare[--spares] : NativeHeap.allocateZeroed(BYTES);
    }

    void give(long address) {
        if (spares < spare.length) spare[spares++] = address;
        else NativeHeap.free(address);
    }

    @Override
    public void close() {
        while (spares > 0) NativeHeap.free(spare[--spares]);
    }
}
