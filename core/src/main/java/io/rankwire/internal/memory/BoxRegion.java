package io.rankwire.internal.memory;

/** A box of an array of three or more dimensions: planes, each of which is the same strided region, shifted. */
public final class BoxRegion extends CompositeRegion {
    private final StridedRegion plane;
    private final long planeBytes;

    /** For each dimension outside the planes, the slowest first: the box's length, and the array's stride in bytes. */
    private final long[] counts;

    private final long[] strides;

    public BoxRegion(StridedRegion plane, long planeBytes, long[] counts, long[] strides) {
        super(plane);
        this.plane = plane;
        this.planeBytes = planeBytes;
        this.counts = counts;
        this.strides = strides;
    }

    @Override
    void visit(long offset, long bytes, Runs runs) {
        for (long done = 0; done < bytes; ) {
            long within = (offset + done) % planeBytes;
            long run = Math.min(bytes - done, planeBytes - within);
            plane.visit(shiftOf(offset + done), within, run, runs);
            done += run;
        }
    }

    @Override
    void copy(long offset, long address, long bytes, boolean inwards) {
        for (long done = 0; done < bytes; ) {
            long within = (offset + done) % planeBytes;
            long run = Math.min(bytes - done, planeBytes - within);
            plane.copy(shiftOf(offset + done), within, address + done, run, inwards);
            done += run;
        }
    }

    /** How far the plane that holds a byte lies from the first. */
    private long shiftOf(long offset) {
        long shift = 0;
        long index = offset / planeBytes;
        for (int dimension = counts.length - 1; dimension >= 0; index /= counts[dimension--])
            shift += index % counts[dimension] * strides[dimension];
        return shift;
    }
}
