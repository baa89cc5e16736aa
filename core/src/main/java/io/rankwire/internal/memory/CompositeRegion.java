package io.rankwire.internal.memory;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A region whose bytes lie in runs of other regions. It is as closeable and as confined as the worst of those. */
public abstract sealed class CompositeRegion extends Region permits StridedRegion, BoxRegion, PiecedRegion {
    /** The users' segments that it reaches, one for each arena, or its device memory. */
    private final Region[] segments;

    private final boolean closeable;
    private final boolean confined;

    /** Takes the runs of a range, in order. */
    public interface Runs {
        /** {@code region} is never composite. */
        void accept(Region region, long offset, long bytes);
    }

    CompositeRegion(Region... parts) {
        super(deviceOf(parts));
        Map<Object, Region> byScope = new HashMap<>();
        for (Region part : parts) {
            if (part instanceof SegmentRegion segment) byScope.put(segment.scope(), segment);
            if (part instanceof DeviceRegion) byScope.put(part, part);
            if (part instanceof CompositeRegion inner) {
                for (Region segment : inner.segments) byScope.put(device == null ? segment.scope() : segment, segment);
            }
        }
        segments = byScope.values().toArray(new Region[0]);
        boolean anyCloseable = false;
        boolean anyConfined = false;
        for (Region segment : segments) {
            anyCloseable |= segment.closeable();
            anyConfined |= segment.confined();
        }
        closeable = anyCloseable;
        confined = anyConfined;
    }

    private static @Nullable Device deviceOf(Region[] parts) {
        Device first = parts.length == 0 ? null : parts[0].device;
        for (Region part : parts) {
            if (Objects.equals(part.device, first)) continue;
            throw new IllegalArgumentException(
                    "concat: the spans must all be on the host, or all on one GPU and ordered after one stream");
        }
        return first;
    }

    /** Lists the runs of a range of any region. */
    public static void visit(Region region, long offset, long bytes, Runs runs) {
        if (region instanceof CompositeRegion composite) composite.visit(offset, bytes, runs);
        else if (bytes > 0) runs.accept(region, offset, bytes);
    }

    abstract void visit(long offset, long bytes, Runs runs);

    /** Copies from native memory if {@code inwards}, and otherwise to it. */
    abstract void copy(long offset, long address, long bytes, boolean inwards);

    @Override
    public final void copyTo(long offset, long address, long bytes) {
        copy(offset, address, bytes, false);
    }

    @Override
    public final void copyFrom(long offset, long address, long bytes) {
        copy(offset, address, bytes, true);
    }

    @Override
    public final boolean closeable() {
        return closeable;
    }

    @Override
    public final boolean confined() {
        return confined;
    }

    @Override
    public final boolean alive() {
        for (Region segment : segments) {
            if (!segment.alive()) return false;
        }
        return true;
    }

    @Override
    public final boolean isAccessibleBy(Thread thread) {
        for (Region segment : segments) {
            if (!segment.isAccessibleBy(thread)) return false;
        }
        return true;
    }
}
