package io.rankwire.internal.progress;

import java.lang.ref.SoftReference;

/**
 * Tells whether the program has filled the heap, so that the background thread can stand back until it has let go.
 * Frames wait in their transport meanwhile. Any thread may call it.
 *
 * <p>The collector clears soft references before it throws. So while the reserve is there, a pass finds memory.
 */
final class HeapGauge {
    /** A whole region of the G1 collector's, in the small heaps that programs fill. */
    private static final int RESERVE_BYTES = 1000 << 10;

    /** Resolves the class now, since doing so for a handler would need the heap. */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?> CAUGHT = OutOfMemoryError.class;

    private static volatile SoftReference<byte[]> reserve = new SoftReference<>(new byte[RESERVE_BYTES]);

    private HeapGauge() {}

    static boolean hasRoom() {
        if (reserve.get() != null) return true;
        try {
            reserve = new SoftReference<>(new byte[RESERVE_BYTES]);
            return true;
        } catch (OutOfMemoryError stillFull) {
            return false;
        }
    }
}
