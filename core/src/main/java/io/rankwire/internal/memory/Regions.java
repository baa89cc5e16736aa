package io.rankwire.internal.memory;

/** Copies between regions of any kinds. */
public final class Regions {
    private static final int BOUNCE_BYTES = 16 << 10;

    private Regions() {}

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
