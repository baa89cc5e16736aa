package io.rankwire.mpi.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.rankwire.Blocks;
import io.rankwire.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A datatype's map: which bytes one item takes, and how far apart items lie. Immutable. */
public final class Layout {
    /** Elements of one size that follow each other. */
    record Run(long offset, long bytes, int elementBytes) {}

    /** Takes the pieces of some items, in order. */
    public interface Visitor {
        void piece(long offset, long bytes);
    }

    private static final ValueLayout.OfShort SWAPPED_SHORT = JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfInt SWAPPED_INT = JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong SWAPPED_LONG = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    final List<Run> runs;
    final boolean lowerIsSet;
    final boolean upperIsSet;

    /** The predefined type that it is made of, unless those are several or none. */
    public final @Nullable Basic basic;

    public final long lower;
    public final long extent;
    public final long trueLower;
    public final long trueExtent;
    public final long size;

    /** Whether items are their bytes and nothing else. */
    public final boolean dense;

    // The runs, with neighbours joined
    final long[] offsets;
    final long[] lengths;
    private final boolean regular;
    private final boolean ascending;
    private final long elements;

    Layout(List<Run> runs, @Nullable Basic basic, long lower, long upper, boolean lowerIsSet, boolean upperIsSet) {
        this.runs = runs;
        this.basic = basic;
        this.lower = lower;
        this.extent = upper - lower;
        this.lowerIsSet = lowerIsSet;
        this.upperIsSet = upperIsSet;
        size = runs.stream().mapToLong(Run::bytes).sum();
        trueLower = runs.stream().mapToLong(Run::offset).min().orElse(0);
        trueExtent =
                runs.stream().mapToLong(run -> run.offset + run.bytes).max().orElse(0) - trueLower;
        long[] starts = new long[runs.size()];
        long[] bytes = new long[runs.size()];
        int pieces = 0;
        for (Run run : runs) {
            if (pieces == 0 || starts[pieces - 1] + bytes[pieces - 1] != run.offset) starts[pieces++] = run.offset;
            bytes[pieces - 1] += run.bytes;
        }
        offsets = Arrays.copyOf(starts, pieces);
        lengths = Arrays.copyOf(bytes, pieces);
        dense = pieces == 1 && trueLower == 0 && size == extent;
        elements = runs.stream().mapToLong(run -> run.bytes / run.elementBytes).sum();
        ascending = IntStream.range(1, pieces).allMatch(i -> starts[i] >= starts[i - 1] + bytes[i - 1]);
        regular = pieces > 1
                && starts[1] > starts[0]
                && IntStream.range(1, pieces)
                        .allMatch(i -> bytes[i] == bytes[0] && starts[i] - starts[i - 1] == starts[1] - starts[0]);
    }

    /** A pair is padded as a C compiler would. */
    public static Layout of(Basic basic) {
        int first = basic.first.bytes();
        if (basic.second == null || !basic.isMixed())
            return new Layout(List.of(new Run(0, basic.bytes(), first)), basic, 0, basic.bytes(), false, false);
        int second = basic.second.bytes();
        int half = Math.max(first, second);
        return new Layout(
                List.of(new Run(0, first, first), new Run(half, second, second)), basic, 0, 2L * half, false, false);
    }

    /** MPI's {@code LB} or {@code UB}, which has no data and sets a bound of the struct that it is in. */
    public static Layout marker(boolean upper) {
        return new Layout(List.of(), null, 0, 0, !upper, upper);
    }

    public Layout resized(long newLower, long newExtent) {
        return new Layout(runs, basic, newLower, newLower + newExtent, true, true);
    }

    /** The bytes from the start of the first item to the end of the data of the last. */
    public long end(long count) {
        return count == 0 ? 0 : trueLower + trueExtent + Math.max(0, (count - 1) * extent);
    }

    /** The lowest byte of some items, from the start of the first. */
    public long start(long count) {
        return count == 0 ? 0 : trueLower + Math.min(0, (count - 1) * extent);
    }

    /** Throws unless items at an offset lie within so many bytes. */
    public void checkFit(long available, long offset, long count) {
        if (offset + start(count) >= 0 && offset + end(count) <= available) return;
        throw ErrorClass.BUFFER.fault(count + " items take bytes " + (offset + start(count)) + " to "
                + (offset + end(count)) + ", but the buffer has " + available);
    }

    /** Views items in memory whose elements are single bytes. */
    public Span select(Span memory, long offset, long count) {
        if (count == 0 || size == 0) return memory.slice(0, 0);
        checkFit(memory.count(), offset, count);
        if (dense) return memory.slice(offset, count * size);
        long first = offset + offsets[0];
        if (offsets.length == 1 && extent >= 0)
            return memory.slice(first, memory.count() - first).strided(count, size, extent);
        if (regular && count == 1)
            return memory.slice(first, memory.count() - first)
                    .strided(offsets.length, lengths[0], offsets[1] - offsets[0]);
        LayoutBuilder.checkPieces(count * offsets.length);
        long[] starts = new long[(int) count * offsets.length];
        long[] bytes = new long[starts.length];
        Arrays.setAll(starts, i -> offset + i / offsets.length * extent + offsets[i % offsets.length]);
        Arrays.setAll(bytes, i -> lengths[i % offsets.length]);
        return memory.indexed(Blocks.at(starts, bytes));
    }

    public boolean isOneElement() {
        return elements == 1;
    }

    /** False if so many items are sure to have no byte twice. */
    boolean mayOverlap(long count) {
        return !ascending || (count > 1 && Math.abs(extent) < trueExtent);
    }

    /** Turns each whole element of packed items from this machine's byte order to big-endian, or back. */
    public void swapBytes(MemorySegment packed) {
        for (long at = 0; at < packed.byteSize(); ) {
            for (Run run : runs) {
                int width = run.elementBytes;
                for (long end = at + run.bytes; at < end; at += width) {
                    if (at + width > packed.byteSize()) return;
                    if (width == 2) packed.set(SWAPPED_SHORT, at, packed.get(JAVA_SHORT_UNALIGNED, at));
                    else if (width == 4) packed.set(SWAPPED_INT, at, packed.get(JAVA_INT_UNALIGNED, at));
                    else if (width == 8) packed.set(SWAPPED_LONG, at, packed.get(JAVA_LONG_UNALIGNED, at));
                }
            }
        }
    }

    public void visit(long count, Visitor visitor) {
        if (dense) {
            visitor.piece(0, count * size);
            return;
        }
        for (long item = 0; item < count; item++) {
            for (int i = 0; i < offsets.length; i++) visitor.piece(item * extent + offsets[i], lengths[i]);
        }
    }

    /** The items in a message, or -1 if it ends inside one. */
    public long itemsIn(long bytes) {
        if (size == 0) return 0;
        // A division would be a tenth of a short message's time.
        long items = (size & (size - 1)) == 0 ? bytes >> Long.numberOfTrailingZeros(size) : bytes / size;
        return items * size == bytes ? items : -1;
    }

    /** The primitive elements in a message, or -1 if it ends inside one. */
    public long elementsIn(long bytes) {
        if (size == 0) return 0;
        long items = itemsIn(bytes);
        if (items >= 0) return items * elements;
        long found = bytes / size * elements;
        long rest = bytes % size;
        for (Run run : runs) {
            long taken = Math.min(rest, run.bytes);
            if (taken % run.elementBytes != 0) return -1;
            found += taken / run.elementBytes;
            rest -= taken;
        }
        return found;
    }

    /** The inverse of {@link #elementsIn}. */
    public long bytesOf(long count) {
        if (size == 0) return 0;
        long bytes = count / elements * size;
        long rest = count % elements;
        for (Run run : runs) {
            long taken = Math.min(rest, run.bytes / run.elementBytes);
            bytes += taken * run.elementBytes;
            rest -= taken;
        }
        return bytes;
    }
}
