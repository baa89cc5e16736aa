package io.rankwire.transport.netty;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Regions;
import io.rankwire.spi.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The ranges that one peer may write to. A key is a serial number above a slot, so an old one never fits again. */
final class Exposures {

    private static final int SLOT_BITS = 24;
    private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;

    private static final class Range {
        long key;
        long start;
        long bytes;
        int nextFree;

        @Nullable
        Buffer buffer;
    }

    private Range[] ranges = {};
    private int firstFree;
    private long serial;

    /** Returns the key, or -1 if there are too many. */
    long add(Buffer buffer, long offset, long bytes) {
        if (firstFree > SLOT_MASK) return -1;
        if (firstFree == ranges.length) grow();
        int slot = firstFree;
        Range range = ranges[slot];
        firstFree = range.nextFree;
        range.key = (++serial << SLOT_BITS | slot) & Long.MAX_VALUE;
        range.start = (buffer instanceof ArrayRegion array ? Regions.origin(array) : buffer.address()) + offset;
        range.bytes = bytes;
        range.buffer = buffer;
        return range.key;
    }

    void remove(long key) {
        Range range = find(key);
        if (range == null) return;
        range.buffer = null;
        range.nextFree = firstFree;
        firstFree = (int) key & SLOT_MASK;
    }

    /** Whether these bytes lie in living memory that is exposed under this key. */
    boolean permits(long key, long address, int bytes) {
        Range range = find(key);
        return range != null
                && address >= range.start
                && address - range.start <= range.bytes - bytes
                && range.buffer != null
                && range.buffer.scope().isAlive();
    }

    /** The array that is exposed under this key, or null if that is native memory. */
    @Nullable
    ArrayRegion arrayOf(long key) {
        Range range = find(key);
        return range != null && range.buffer instanceof ArrayRegion array ? array : null;
    }

    private @Nullable Range find(long key) {
        int slot = (int) key & SLOT_MASK;
        return slot < ranges.length && ranges[slot].key == key && ranges[slot].buffer != null ? ranges[slot] : null;
    }

    private void grow() {
        ranges = Arrays.copyOf(ranges, Math.max(4, 2 * ranges.length));
        for (int slot = firstFree; slot < ranges.length; slot++) {
            ranges[slot] = new Range();
            ranges[slot].nextFree = slot + 1;
        }
    }
}
