package io.rankwire.mpi.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MPI's constructors of derived datatypes. Strides and displacements count units of so many bytes. */
public final class LayoutBuilder {
    private static final int MAX_PIECES = 1 << 24;

    private final List<Layout.Run> runs = new ArrayList<>();
    private final Bound lower = new Bound();
    private final Bound negatedUpper = new Bound();
    private @Nullable Basic basic;

    /** The least of some values. Those that a marker has set count before all others. */
    private static final class Bound {
        long value;
        boolean any;
        boolean set;

        void offer(long offered, boolean isSet) {
            if (set && !isSet) return;
            value = any && set == isSet ? Math.min(value, offered) : offered;
            any = true;
            set = isSet;
        }
    }

    private LayoutBuilder() {}

    public static Layout contiguous(int count, Layout old) {
        Items.checkCount(count);
        return vector(1, count, 0, old);
    }

    public static Layout vector(int blocks, int blockLength, long strideBytes, Layout old) {
        Items.checkCount(blocks);
        checkPieces(blocks);
        var builder = new LayoutBuilder();
        for (int i = 0; i < blocks; i++) builder.add(old, i * strideBytes, blockLength);
        return builder.build();
    }

    public static Layout indexed(int[] blockLengths, int[] displacements, long unit, Layout old) {
        return blocks(blockLengths, displacements, unit, Collections.nCopies(blockLengths.length, old))
                .build();
    }

    public static Layout struct(int[] blockLengths, int[] displacements, long unit, List<Layout> types) {
        return blocks(blockLengths, displacements, unit, types).build();
    }

    static void checkPieces(long pieces) {
        if (pieces > MAX_PIECES)
            throw ErrorClass.TYPE.fault(
                    "a datatype or message has at most " + MAX_PIECES + " separate pieces, not " + pieces);
    }

    private static LayoutBuilder blocks(int[] blockLengths, int[] displacements, long unit, List<Layout> types) {
        ErrorClass.ARG.require(
                displacements.length >= blockLengths.length && types.size() >= blockLengths.length,
                "each block needs a displacement and a type");
        var builder = new LayoutBuilder();
        for (int i = 0; i < blockLengths.length; i++)
            builder.add(types.get(i), displacements[i] * unit, blockLengths[i]);
        return builder;
    }

    private void add(Layout old, long offset, int count) {
        if (count < 0) throw ErrorClass.ARG.fault("the length of a block is " + count + "; it must be from 0");
        if (count == 0) return;
        long reach = Math.multiplyExact(old.extent, count - 1);
        lower.offer(offset + old.lower + Math.min(0, reach), old.lowerIsSet);
        negatedUpper.offer(-(offset + old.lower + old.extent + Math.max(0, reach)), old.upperIsSet);
        if (old.size == 0) return;
        basic = runs.isEmpty() || basic == old.basic ? old.basic : null;
        if (old.dense && old.runs.size() == 1) {
            append(
                    offset,
                    Math.multiplyExact(old.size, count),
                    old.runs.getFirst().elementBytes());
            return;
        }
        checkPieces(runs.size() + (long) count * old.runs.size());
        for (int item = 0; item < count; item++) {
            for (Layout.Run run : old.runs)
                append(offset + item * old.extent + run.offset(), run.bytes(), run.elementBytes());
        }
    }

    private void append(long offset, long bytes, int elementBytes) {
        Layout.Run last = runs.isEmpty() ? null : runs.getLast();
        if (last != null && last.elementBytes() == elementBytes && last.offset() + last.bytes() == offset) {
            runs.set(runs.size() - 1, new Layout.Run(last.offset(), last.bytes() + bytes, elementBytes));
        } else {
            runs.add(new Layout.Run(offset, bytes, elementBytes));
        }
    }

    /** The extent is rounded up to a multiple of the largest element, unless a bound is set. */
    private Layout build() {
        int alignment = runs.stream().mapToInt(Layout.Run::elementBytes).max().orElse(1);
        long upper = -negatedUpper.value;
        if (!negatedUpper.set) upper += Math.floorMod(lower.value - upper, alignment);
        return new Layout(runs, basic, lower.value, upper, lower.set, negatedUpper.set);
    }
}
