package io.rankwire.transport.netty.socket;

import io.rankwire.internal.memory.Raw;
import java.nio.ByteBuffer;

/** Shows native memory as a {@link ByteBuffer} without allocating one each time: it keeps a few, each 2 GiB wide. */
final class View {
    /** Windows start at multiples of this, so any range no longer than it lies within one. */
    private static final long STRIDE = 1 << 30;

    private static final int WINDOWS = 8;

    private final long[] starts = new long[WINDOWS];
    private final ByteBuffer[] windows = new ByteBuffer[WINDOWS];
    private int made;

    /** The result is valid until the next call. */
    ByteBuffer of(long address, int bytes) {
        long start = address & -STRIDE;
        int offset = (int) (address - start);
        return window(start).limit(offset + bytes).position(offset);
    }

    private ByteBuffer window(long start) {
        for (int i = Math.min(made, WINDOWS) - 1; i >= 0; i--) {
            if (starts[i] == start) return windows[i];
        }
        int slot = made % WINDOWS;
        made = made + 1 == 2 * WINDOWS ? WINDOWS : made + 1;
        starts[slot] = start;
        windows[slot] = Raw.ALL.asSlice(start, 2 * STRIDE - 64).asByteBuffer();
        return windows[slot];
    }
}
