package io.rankwire.mpi.internal;

import io.rankwire.Blocks;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The bytes of a file that a view shows: those of a datatype, repeated without end from a displacement. Each repetition
 * is a <em>tile</em>. A <em>position</em> counts the bytes that are shown, and an <em>offset</em> all of the file's. Immutable.
 */
public final class Tiling {
    private final long displacement;
    private final Layout tile;

    /** The position of each of a tile's pieces. */
    private final long[] positions;

    public Tiling(long displacement, Layout tile) {
        ErrorClass.ARG.require(displacement >= 0, "the displacement of a view is from 0");
        ErrorClass.TYPE.require(
                tile.size == 0 || (tile.extent > 0 && displacement + tile.trueLower >= 0),
                "the type of a view must have an extent above 0, and no data before the start of the file");
        this.displacement = displacement;
        this.tile = tile;
        positions = new long[tile.offsets.length];
        for (int i = 1; i < positions.length; i++) positions[i] = positions[i - 1] + tile.lengths[i - 1];
    }

    public long offsetOf(long position) {
        if (tile.size == 0) return displacement;
        int piece = pieceOf(position);
        return Math.addExact(
                Math.multiplyExact(position / tile.size, tile.extent),
                displacement + tile.offsets[piece] + position % tile.size - positions[piece]);
    }

    /** Where so many bytes from a position lie, as far as the first that is not before the offset {@code end}. */
    public Blocks pieces(long position, long bytes, long end) {
        LongStream.Builder offsets = LongStream.builder();
        LongStream.Builder lengths = LongStream.builder();
        boolean gapless = positions.length == 1 && tile.size == tile.extent;
        long count = 0;
        for (long at = position, last = Math.addExact(position, bytes); at < last && tile.size > 0; ) {
            int piece = pieceOf(at);
            long offset = offsetOf(at);
            long whole = Math.min(last - at, gapless ? bytes : positions[piece] + tile.lengths[piece] - at % tile.size);
            long length = Math.min(whole, end - offset);
            if (length <= 0) break;
            LayoutBuilder.checkPieces(++count);
            offsets.add(offset);
            lengths.add(length);
            if (length < whole) break;
            at += length;
        }
        if (count == 0) return Blocks.of(0L);
        return Blocks.at(offsets.build().toArray(), lengths.build().toArray());
    }

    /** The first position that lies past the end of a file. */
    public long endOf(long fileBytes) {
        if (tile.size == 0) return 0;
        long tiles = Math.max(0, Math.floorDiv(fileBytes - displacement - tile.end(1), tile.extent) + 1);
        return tiles * tile.size + bytesOf(pieces(tiles * tile.size, tile.size, fileBytes));
    }

    public static long bytesOf(Blocks pieces) {
        long bytes = 0;
        for (int i = 0; i < pieces.size(); i++) bytes += pieces.count(i);
        return bytes;
    }

    private int pieceOf(long position) {
        int found = Arrays.binarySearch(positions, position % tile.size);
        return found >= 0 ? found : -found - 2;
    }
}
