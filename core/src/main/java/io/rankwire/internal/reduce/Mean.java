package io.rankwire.internal.reduce;

import static io.rankwire.internal.reduce.Workbench.BLOCK_BYTES;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Region;

/**
 * The steps around the sum that make it a mean, for one type. It belongs to the thread that may use its {@link
 * Reducers}. Offsets are in bytes, and counts in elements of the type itself.
 *
 * <p>The general way is to {@link #widen} each rank's elements, add them with {@link #wideSum}, and {@link #narrow} the
 * sums; {@link Widening} has the forms. Floats and doubles may also take the <em>plain</em> way, a sum in their own type
 * and a division, which gives the same bits wherever that sum is finite.
 */
public final class Mean {
    private final ElementType type;
    private final Workbench bench;
    private final Workbench wideBench;
    private final Reducer wideSum;
    private final int wideBytes;
    private final int shift;

    Mean(ElementType type, Workbench bench, Workbench wideBench, Reducer wideSum) {
        this.type = type;
        this.bench = bench;
        this.wideBench = wideBench;
        this.wideSum = wideSum;
        this.wideBytes = Widening.wideBytes(type);
        this.shift = bench.carrier.shift;
    }

    /** The most ranks whose sum the wide form holds. */
    public int maxRanks() {
        return Widening.maxRanks(type);
    }

    public ElementType wideType() {
        return Widening.wideType(type);
    }

    /** The size of one element's wide form. */
    public int wideBytes() {
        return wideBytes;
    }

    public Reducer wideSum() {
        return wideSum;
    }

    public void widen(Region values, long offset, Region wide, long wideOffset, long count) {
        for (long done = 0; done < count; done += BLOCK_BYTES / wideBytes) {
            int length = (int) Math.min(BLOCK_BYTES / wideBytes, count - done);
            Object source = bench.fromStart(values, offset + (done << shift), bench.first(), length << shift);
            long at = wideOffset + done * wideBytes;
            Object target = at == 0 ? wideBench.array(wide, 0) : null;
            Widening.widen(
                    type, source, target != null ? target : wideBench.second().array(), length);
            if (target == null) wideBench.copy(wideBench.second(), 0, wide, at, length * wideBytes);
        }
    }

    public void narrow(Region sums, long sumsOffset, Region means, long offset, long count, int ranks) {
        for (long done = 0; done < count; done += BLOCK_BYTES / wideBytes) {
            int length = (int) Math.min(BLOCK_BYTES / wideBytes, count - done);
            Object source =
                    wideBench.fromStart(sums, sumsOffset + done * wideBytes, wideBench.second(), length * wideBytes);
            Widening.narrow(type, source, bench.first().array(), length, ranks);
            bench.copy(bench.first(), 0, means, offset + (done << shift), length << shift);
        }
    }

    /** Whether the methods below apply. */
    public boolean hasPlainWay() {
        return type == ElementType.FLOAT || type == ElementType.DOUBLE;
    }

    /** Whether all values are so far from the type's limits that any ranks' sum of such values is finite. */
    public boolean leavesHeadroom(Region values, long offset, long count) {
        double limit = (type == ElementType.FLOAT ? Float.MAX_VALUE : Double.MAX_VALUE) / Widening.HEADROOM;
        Object array = bench.array(values, offset);
        if (array != null) return FloatLoops.largest(array, (int) (offset >>> shift), (int) count) <= limit;
        for (long done = 0; done < count; done += BLOCK_BYTES >> shift) {
            int length = (int) Math.min(BLOCK_BYTES >> shift, count - done);
            Object block = bench.fromStart(values, offset + (done << shift), bench.first(), length << shift);
            if (!(FloatLoops.largest(block, 0, length) <= limit)) return false;
        }
        return true;
    }

    /** Divides in place. */
    public void divide(Region sums, long offset, long count, int ranks) {
        Object array = bench.array(sums, offset);
        if (array != null) {
            FloatLoops.divide(array, (int) (offset >>> shift), (int) count, ranks);
            return;
        }
        for (long done = 0; done < count; done += BLOCK_BYTES >> shift) {
            int length = (int) Math.min(BLOCK_BYTES >> shift, count - done);
            bench.copy(sums, offset + (done << shift), bench.first(), 0, length << shift);
            FloatLoops.divide(bench.first().array(), 0, length, ranks);
            bench.copy(bench.first(), 0, sums, offset + (done << shift), length << shift);
        }
    }

    /** Turns the sums in a {@link Reducers#partial} into means. If one is not finite, it writes nothing and says so. */
    public boolean divideIfFinite(ArrayRegion sums, Region means, long offset, int count, int ranks) {
        if (!Double.isFinite(FloatLoops.largest(sums.array(), 0, count))) return false;
        FloatLoops.divide(sums.array(), 0, count, ranks);
        bench.copy(sums, 0, means, offset, count << shift);
        return true;
    }
}
