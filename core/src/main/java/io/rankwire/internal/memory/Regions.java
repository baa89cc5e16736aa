package io.rankwire.internal.memory;

/** Copies between regions of any kinds. */
public final class Regions {
    private static final int BOUNCE_BYTES = 16 << 10;

    private Regions() {}

    /** Whether any thread may copy it in one pass, for as long as its owner keeps it. */
    public static boolean isPlain(Region region) {
        return region instanceof ArrayRegion || (region.address() != 0 && !region.guarded());
    }

    /** The address of a region's first byte as peers know it. That of an array is made up, and is not 0 either. */
    public static long origin(Region region) {
        long address = region.address();
        return address != 0 ? address : Raw.CACHE_LINE;
    }

    /** As {@link #copy}, between regions that are {@linkplain #isPlain plain}. */
    public static void copyPlain(Region from, long fromOffset, Region to, long toOffset, long bytes) {
        if (!(to instanceof ArrayRegion target)) from.copyTo(fromOffset, to.address() + toOffset, bytes);
        else if (from instanceof ArrayRegion source) source.copyTo(fromOffset, target, toOffset, bytes);
        else target.copyFrom(toOffset, from.address() + fromOffset, bytes);
    }

    /** The ranges are the same memory or do not overlap. */
    public static void copy(Region from, long fromOffset, Region to, long toOffset, long bytes, BufferPool pool) {
        if (from instanceof ArrayRegion source && to instanceof ArrayRegion target) {
            source.copyTo(fromOffset, target, toOffset, bytes);
        } else if (to.address() != 0 && !to.guarded()) {
            from.copyTo(fromOffset, to.address() + toOffset, bytes);
        } else if (from.address() != 0 && !from.guarded()) {
            to.copyFrom(toOffset, from.address() + fromOffset, bytes);
        } else if (from instanceof SegmentRegion source && to instanceof SegmentRegion target && source.guarded()) {
            source.copyTo(fromOffset, target, toOffset, bytes);
        } else {
            long bounce = pool.take(BOUNCE_BYTES);
            for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
                long piece = Math.min(BOUNCE_BYTES, bytes - done);
                from.copyTo(fromOffset + done, bounce, piece);
                to.copyFrom(toOffset + done, bounce, piece);
            }
            pool.give(bounce, BOUNCE_BYTES);
        }
    }
}
