package io.rankwire.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

/** Equal blocks of another region, equally far apart. */
public final class StridedRegion extends CompositeRegion {
    /** Past this, a block is copied faster by one call than by a loop over its elements. */
    private static final int FEW_BYTES = 8;

    private final Region base;
    private final long start;
    private final long blockBytes;
    private final long strideBytes;

    /** {@code blockBytes} is from 1, and {@code strideBytes} may be negative. */
    public StridedRegion(Region base, long start, long blockBytes, long strideBytes) {
        super(base);
        this.base = base;
        this.start = start;
        this.blockBytes = blockBytes;
        this.strideBytes = strideBytes;
    }

    @Override
    void visit(long offset, long bytes, Runs runs) {
        visit(0, offset, bytes, runs);
    }

    /** As if it began {@code shift} bytes further into its base. */
    void visit(long shift, long offset, long bytes, Runs runs) {
        long within = offset % blockBytes;
        for (long block = shift + startOf(offset), left = bytes; left > 0; block += strideBytes, within = 0) {
            long run = Math.min(left, blockBytes - within);
            visit(base, block + within, run, runs);
            left -= run;
        }
    }

    @Override
    void copy(long offset, long address, long bytes, boolean inwards) {
        copy(0, offset, address, bytes, inwards);
    }

    /** As if it began {@code shift} bytes further into its base. */
    void copy(long shift, long offset, long address, long bytes, boolean inwards) {
        if (blockBytes <= FEW_BYTES && copyElements(shift, offset, address, bytes, inwards)) return;
        long within = offset % blockBytes;
        for (long block = shift + startOf(offset), done = 0; done < bytes; block += strideBytes, within = 0) {
            long run = Math.min(bytes - done, blockBytes - within);
            if (inwards) base.copyFrom(block + within, address + done, run);
            else base.copyTo(block + within, address + done, run);
            done += run;
        }
    }

    /** Copies a column of a numeric array, if this is one. */
    private boolean copyElements(long shift, long offset, long address, long bytes, boolean inwards) {
        if ((shift | offset | bytes | start | strideBytes) % blockBytes != 0) return false;
        int index = (int) ((shift + startOf(offset)) / blockBytes);
        int step = (int) (strideBytes / blockBytes);
        long end = address + bytes;
        Object array = base.array();
        if (array instanceof double[] doubles && blockBytes == Double.BYTES) {
            for (long at = address; at < end; at += Double.BYTES, index += step) {
                if (inwards) doubles[index] = Raw.ALL.get(JAVA_DOUBLE_UNALIGNED, at);
                else Raw.ALL.set(JAVA_DOUBLE_UNALIGNED, at, doubles[index]);
            }
        } else if (array instanceof float[] floats && blockBytes == Float.BYTES) {
            for (long at = address; at < end; at += Float.BYTES, index += step) {
                if (inwards) floats[index] = Raw.ALL.get(JAVA_FLOAT_UNALIGNED, at);
                else Raw.ALL.set(JAVA_FLOAT_UNALIGNED, at, floats[index]);
            }
        } else {
            return false;
        }
        return true;
    }

    /** Where the block that holds a byte starts in the base. */
    private long startOf(long offset) {
        return start + offset / blockBytes * strideBytes;
    }
}
