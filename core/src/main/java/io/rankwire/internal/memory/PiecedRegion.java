package io.rankwire.internal.memory;

import java.util.Arrays;

/** Ranges of any regions, one after another. */
public final class PiecedRegion extends CompositeRegion {
    private final Region[] regions;
    private final long[] offsets;

    /** Where each piece starts in this region, and last where they all end. Strictly ascending. */
    private final long[] starts;

    private PiecedRegion(Region[] regions, long[] offsets, long[] starts) {
        super(regions);
        this.regions = regions;
        this.offsets = offsets;
        this.starts = starts;
    }

    /** Collects pieces, and joins those that follow each other in one region. */
    public static final class Builder {
        private final Region[] regions;
        private final long[] offsets;
        private final long[] starts;
        private int count;

        public Builder(int maxPieces) {
            regions = new Region[maxPieces];
            offsets = new long[maxPieces];
            starts = new long[maxPieces + 1];
        }

        public void add(Region region, long offset, long bytes) {
            if (bytes == 0) return;
            int last = count - 1;
            if (last >= 0 && region.equals(regions[last]) && offset == offsets[last] + starts[count] - starts[last]) {
                starts[count] = Math.addExact(starts[count], bytes);
                return;
            }
            regions[count] = region;
            offsets[count] = offset;
            starts[count + 1] = Math.addExact(starts[count], bytes);
            count++;
        }

        public long bytes() {
            return starts[count];
        }

        /** The pieces as one region, which is the original if there is only one. They start at {@link #offset()}. */
        public Region build() {
            if (count == 1) return regions[0];
            return new PiecedRegion(
                    Arrays.copyOf(regions, count), Arrays.copyOf(offsets, count), Arrays.copyOf(starts, count + 1));
        }

        public long offset() {
            return count == 1 ? offsets[0] : 0;
        }
    }

    @Override
    void visit(long offset, long bytes, Runs runs) {
        long end = offset + bytes;
        int piece = pieceAt(offset);
        for (long at = offset; at < end; at = starts[++piece]) {
            visit(regions[piece], offsets[piece] + at - starts[piece], Math.min(end, starts[piece + 1]) - at, runs);
        }
    }

    @Override
    void copy(long offset, long address, long bytes, boolean inwards) {
        long end = offset + bytes;
        int piece = pieceAt(offset);
        for (long at = offset; at < end; at = starts[++piece]) {
            long inPiece = offsets[piece] + at - starts[piece];
            long run = Math.min(end, starts[piece + 1]) - at;
            if (inwards) regions[piece].copyFrom(inPiece, address + at - offset, run);
            else regions[piece].copyTo(inPiece, address + at - offset, run);
        }
    }

    private int pieceAt(long offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
