package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Blocks that stay in the first-level cache, for one carrier, and the copies between them and any region. */
final class Workbench {
    /** Two blocks and the data passing through them fit a 32 KiB cache. */
    static final int BLOCK_BYTES = 8192;

    /** What {@link #position} gives for memory that only its region's copy methods can reach. */
    static final long OPAQUE = -1;

    final Carrier carrier;
    private final Class<?> arrayClass;
    private final int shift;
    private final List<ArrayRegion> partials = new ArrayList<>();
    private @Nullable ArrayRegion first;
    private @Nullable ArrayRegion second;
    private @Nullable MemorySegment bounce;

    Workbench(Carrier carrier) {
        this.carrier = carrier;
        this.arrayClass = carrier.arrayClass;
        this.shift = carrier.shift;
    }

    /** The region's array, if it is of the carrier's type and an element starts at {@code offset}. */
    @Nullable
    Object array(Region region, long offset) {
        // Testing for the two final classes first keeps the common cases free of a megamorphic call.
        if (region instanceof RawRegion) return null;
        Object array = region instanceof ArrayRegion plain ? plain.array() : region.array();
        return array != null && array.getClass() == arrayClass && (offset & ((1 << shift) - 1)) == 0 ? array : null;
    }

    /** An index in {@code array} if there is one, or else an address, or else {@link #OPAQUE}. */
    long position(Region region, long offset, @Nullable Object array) {
        if (array != null) return offset >>> shift;
        if (region instanceof RawRegion raw) return raw.address() + offset;
        long address = region.address();
        return address == 0 || region.guarded() ? OPAQUE : address + offset;
    }

    ArrayRegion first() {
        if (first == null) first = new ArrayRegion(carrier.newArray(BLOCK_BYTES), 1 << shift);
        return first;
    }

    ArrayRegion partial(int level) {
        while (partials.size() <= level) partials.add(new ArrayRegion(carrier.newArray(BLOCK_BYTES), 1 << shift));
        return partials.get(level);
    }

    ArrayRegion second() {
        if (second == null) second = new ArrayRegion(carrier.newArray(BLOCK_BYTES), 1 << shift);
        return second;
    }

    /** An array that has at most a block of a region from index 0: the region's own, or else {@code block}'s. */
    Object fromStart(Region region, long offset, ArrayRegion block, int bytes) {
        Object array = offset == 0 ? array(region, 0) : null;
        if (array != null) return array;
        copy(region, offset, block, 0, bytes);
        return block.array();
    }

    /** Copies at most a block, in one pass wherever the two regions allow it. */
    void copy(Region from, long fromOffset, Region to, long toOffset, int bytes) {
        Object fromArray = array(from, fromOffset);
        Object toArray = array(to, toOffset);
        long source = position(from, fromOffset, fromArray);
        long target = position(to, toOffset, toArray);
        if (fromArray != null && toArray != null) {
            System.arraycopy(fromArray, (int) source, toArray, (int) target, bytes >> shift);
        } else if (fromArray == null && source != OPAQUE) {
            to.copyFrom(toOffset, source, bytes);
        } else if (toArray == null && target != OPAQUE) {
            from.copyTo(fromOffset, target, bytes);
        } else {
            if (bounce == null) bounce = Arena.ofAuto().allocate(BLOCK_BYTES, 64);
            from.copyTo(fromOffset, bounce.address(), bytes);
            to.copyFrom(toOffset, bounce.address(), bytes);
        }
    }
}
