package io.rankwire.internal.window;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.protocol.match.Transfer;

/** Some bytes of a region. */
public record Range(Region region, long offset, long bytes) {
    public static final Range NONE = new Range(Transfer.NO_MEMORY, 0, 0);

    static Range of(byte[] array) {
        return new Range(new ArrayRegion(array, 1), 0, array.length);
    }

    static Range of(long[] array) {
        return new Range(new ArrayRegion(array, Long.BYTES), 0, (long) array.length * Long.BYTES);
    }

    Range slice(long from, long length) {
        return new Range(region, offset + from, length);
    }

    void copyTo(Range target, BufferPool pool) {
        Regions.copy(region, offset, target.region, target.offset, bytes, pool);
    }

    /** Whether a device can be pointed at it, and nobody can free it meanwhile. */
    boolean suitsDevices() {
        return region.address() != 0 && bytes > 0;
    }
}
