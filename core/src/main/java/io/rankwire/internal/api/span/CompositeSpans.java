package io.rankwire.internal.api.span;

import io.rankwire.Blocks;
import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.memory.PiecedRegion;
import io.rankwire.internal.memory.StridedRegion;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Makes the spans whose elements lie apart. One that has an element twice can only be read. */
public final class CompositeSpans {
    private CompositeSpans() {}

    static RegionSpan strided(RegionSpan base, long blocks, long blockCount, long stride) {
        if (blocks < 0 || blockCount < 0 || stride < 0) {
            throw new IllegalArgumentException("strided: " + blocks + " blocks of " + blockCount + " with stride "
                    + stride + "; none may be negative");
        }
        if (blocks == 0 || blockCount == 0) return base.slice(0, 0);
        boolean fits = blockCount <= base.count && (stride == 0 || blocks - 1 <= (base.count - blockCount) / stride);
        if (!fits || blocks > Long.MAX_VALUE / Long.BYTES / blockCount) {
            throw new IllegalArgumentException("strided: " + blocks + " blocks of " + blockCount + " with stride "
                    + stride + " do not lie within " + base.count + " elements");
        }
        if (blocks == 1 || stride == blockCount) return base.slice(0, blocks * blockCount);
        int unit = base.element.bytes();
        var region = new StridedRegion(base.region, base.offset, blockCount * unit, stride * unit);
        return new RegionSpan(region, 0, blocks * blockCount, base.type(), base.readOnly || stride < blockCount);
    }

    static RegionSpan indexed(RegionSpan base, Blocks blocks) {
        var list = (BlockList) Arguments.required(blocks, "Blocks");
        if (list.extent() > base.count) {
            throw new IllegalArgumentException(
                    "indexed: the blocks take " + list.extent() + " elements, but the span has " + base.count);
        }
        int unit = base.element.bytes();
        var pieces = new PiecedRegion.Builder(list.size());
        for (int i = 0; i < list.size(); i++) {
            pieces.add(base.region, base.offset + list.offset(i) * unit, list.count(i) * unit);
        }
        return of(pieces, base.type(), base.readOnly || !list.isDisjoint());
    }

    public static Span concat(List<? extends Span> parts) {
        if (Arguments.required(parts, "list of spans").isEmpty()) {
            throw new IllegalArgumentException("concat: there must be a span, to give the type");
        }
        DataType type = Arguments.required(parts.getFirst(), "span").type();
        var pieces = new PiecedRegion.Builder(parts.size());
        boolean readOnly = false;
        for (Span span : parts) {
            var part = (RegionSpan) Arguments.required(span, "span");
            if (!part.type().equals(type)) {
                throw new IllegalArgumentException("concat: one span holds " + type + " and another " + part.type()
                        + "; view them as one type with as()");
            }
            pieces.add(part.region, part.offset, part.bytes());
            readOnly |= part.readOnly;
        }
        RegionSpan whole = of(pieces, type, readOnly);
        return readOnly || !whole.footprint().repeats() ? whole : of(pieces, type, true);
    }

    public static Span rows(Object[] array) {
        Class<?> plane = Arguments.required(array, "matrix").getClass();
        while (plane.componentType().isArray()
                && plane.componentType().componentType().isArray()) plane = plane.componentType();
        DataType type = typeOf((Object[]) Array.newInstance(plane.componentType(), 0));
        List<Span> rows = new ArrayList<>(array.length);
        addRows(array, type, rows);
        return rows.isEmpty() ? empty(type) : concat(rows);
    }

    private static void addRows(Object[] array, DataType type, List<Span> rows) {
        for (int row = 0; row < array.length; row++) {
            int length = lengthOf(array, row);
            if (array[row] instanceof Object[] deeper) addRows(deeper, type, rows);
            else rows.add(Spans.ofArray(array[row], length, 0, length, type));
        }
    }

    public static Span column(Object[] matrix, int column) {
        DataType type = typeOf(matrix);
        List<Span> cells = new ArrayList<>(matrix.length);
        for (int row = 0; row < matrix.length; row++) {
            int length = lengthOf(matrix, row);
            if (column < 0 || column >= length) {
                throw new IllegalArgumentException(
                        "row " + row + " has " + length + " elements, and no column " + column);
            }
            cells.add(Spans.ofArray(matrix[row], length, column, 1, type));
        }
        return cells.isEmpty() ? empty(type) : concat(cells);
    }

    private static RegionSpan of(PiecedRegion.Builder pieces, DataType type, boolean readOnly) {
        return new RegionSpan(pieces.build(), pieces.offset(), pieces.bytes() / type.bytes(), type, readOnly);
    }

    private static Span empty(DataType type) {
        return Span.of(new byte[0]).as(type);
    }

    private static int lengthOf(Object[] matrix, int row) {
        return Array.getLength(Arguments.required(matrix[row], "matrix's row " + row));
    }

    private static DataType typeOf(Object[] matrix) {
        return switch (Arguments.required(matrix, "matrix")) {
            case double[][] _ -> DataType.DOUBLE;
            case float[][] _ -> DataType.FLOAT;
            case long[][] _ -> DataType.LONG;
            case int[][] _ -> DataType.INT;
            case short[][] _ -> DataType.SHORT;
            case char[][] _ -> DataType.CHAR;
            case byte[][] _ -> DataType.BYTE;
            case boolean[][] _ -> DataType.BOOLEAN;
            default ->
                throw new IllegalArgumentException("a matrix is an array of primitive arrays, such as double[][], not "
                        + matrix.getClass().getSimpleName());
        };
    }
}
