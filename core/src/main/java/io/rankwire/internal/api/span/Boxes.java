package io.rankwire.internal.api.span;

import io.rankwire.internal.memory.BoxRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.StridedRegion;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the spans of boxes in flat arrays, whose last index is the fastest. */
public final class Boxes {
    private Boxes() {}

    /** What keeps a shape from being a span's, if anything. */
    public static @Nullable String misfit(long[] shape, RegionSpan span) {
        long product = 1;
        for (long extent : Arguments.required(shape, "shape")) {
            if (extent < 0) return "the shape " + Arrays.toString(shape) + " has a negative length";
            product = extent != 0 && product > Long.MAX_VALUE / extent ? Long.MAX_VALUE : product * extent;
        }
        return product == span.count
                ? null
                : "the shape " + Arrays.toString(shape) + " has " + product + " elements, but the span has "
                        + span.count;
    }

    public static RegionSpan of(RegionSpan base, long[] shape, long[] start, long[] count) {
        check(base, shape, start, count);
        long total = 1;
        for (long length : count) total *= length;
        if (total == 0) return base.slice(0, 0);
        // From the fastest dimension outwards, one that goes on where the one before ends is merged with it.
        int unit = base.element.bytes();
        long[] counts = new long[shape.length + 1];
        long[] strides = new long[shape.length + 1];
        int slowest = shape.length;
        counts[slowest] = 1;
        strides[slowest] = unit;
        long first = base.offset;
        long stride = unit;
        for (int dimension = shape.length - 1; dimension >= 0; stride *= shape[dimension--]) {
            first += start[dimension] * stride;
            if (counts[slowest] * strides[slowest] == stride) {
                counts[slowest] *= count[dimension];
            } else if (count[dimension] > 1) {
                counts[--slowest] = count[dimension];
                strides[slowest] = stride;
            }
        }
        int rows = shape.length - 1;
        if (slowest > rows) return new RegionSpan(base.region, first, total, base.type(), base.readOnly);
        long rowBytes = counts[rows + 1] * unit;
        var plane = new StridedRegion(base.region, first, rowBytes, strides[rows]);
        Region region = slowest == rows
                ? plane
                : new BoxRegion(
                        plane,
                        counts[rows] * rowBytes,
                        Arrays.copyOfRange(counts, slowest, rows),
                        Arrays.copyOfRange(strides, slowest, rows));
        return new RegionSpan(region, 0, total, base.type(), base.readOnly);
    }

    private static void check(RegionSpan base, long[] shape, long[] start, long[] count) {
        String misfit = misfit(shape, base);
        if (misfit != null) throw new IllegalArgumentException("box: " + misfit);
        boolean fits = Arguments.required(start, "start").length == shape.length
                && Arguments.required(count, "count").length == shape.length;
        for (int i = 0; fits && i < shape.length; i++)
            fits = start[i] >= 0 && count[i] >= 0 && count[i] <= shape[i] - start[i];
        if (fits) return;
        throw new IllegalArgumentException("box: start " + Arrays.toString(start) + " and count "
                + Arrays.toString(count) + " do not lie within the shape " + Arrays.toString(shape));
    }
}
