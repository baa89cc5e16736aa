package io.rankwire.internal.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An array from some offset on, as a segment. Native code can be given no other pointer into an array, and a repeated call
 * cuts its pieces at the same offsets, so keeping the segments spares it all allocation. Threads may race on the table,
 * which at worst loses entries.
 */
final class Tails {
    private static final int PROBES = 16;

    /** Enough for the pieces of about 1 GiB. A full table starts over. */
    private static final int MAX_ENTRIES = 1 << 16;

    private final MemorySegment whole;
    private @Nullable MemorySegment @Nullable [] table;

    Tails(MemorySegment whole) {
        this.whole = whole;
    }

    MemorySegment from(long offset) {
        @Nullable MemorySegment[] known = table;
        if (known == null) table = known = new MemorySegment[PROBES];
        int hash = (int) ((offset * 0x9e3779b97f4a7c15L) >>> 40);
        for (int probe = 0; probe < PROBES; probe++) {
            int index = (hash + probe) & (known.length - 1);
            MemorySegment tail = known[index];
            if (tail == null) known[index] = tail = whole.asSlice(offset);
            if (tail.byteSize() == whole.byteSize() - offset) return tail;
        }
        table = new MemorySegment[Math.min(4 * known.length, MAX_ENTRIES)];
        return whole.asSlice(offset);
    }
}
