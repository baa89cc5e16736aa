package io.rankwire.mpi.internal;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives in which the originals let a receiver have more room than is sent, against the standard. To
 * Rankwire that would be a mismatch, so the lengths travel ahead of the data. No sender waits for an answer to them.
 *
 * <p>A rank with too little room still takes part, and then throws alone, as from a receive.
 */
final class SpareRoom {
    /** A broadcast of up to so many bytes travels with its length. */
    private static final int INLINE_BYTES = 56;

    private SpareRoom() {}

    static void bcast(Communicator ranks, Span data, int root) {
        boolean sends = ranks.rank() == root;
        long[] header = new long[1 + INLINE_BYTES / Long.BYTES];
        Span first = Memory.of(header);
        if (sends) {
            header[0] = data.bytes();
            if (header[0] <= INLINE_BYTES) data.copyTo(first.slice(Long.BYTES, header[0]));
        }
        ranks.bcast(first, root);
        long bytes = header[0];
        if (bytes > INLINE_BYTES) ranks.bcast(roomFor(bytes, data), root);
        checkRoom(bytes, data);
        if (bytes <= INLINE_BYTES && !sends) first.slice(Long.BYTES, bytes).copyTo(data.slice(0, bytes));
    }

    static void scatter(Communicator ranks, @Nullable Span whole, @Nullable Blocks blocks, Span own, int root) {
        long[] bytes = new long[1];
        Span lengths = blocks == null
                ? null
                : Span.of(IntStream.range(0, ranks.size())
                        .mapToLong(blocks::count)
                        .toArray());
        ranks.scatter(lengths, Span.of(bytes), root);
        ranks.scatter(whole, blocks, roomFor(bytes[0], own), root);
        checkRoom(bytes[0], own);
    }

    static void gather(Communicator ranks, Span own, @Nullable Span whole, @Nullable Blocks blocks, int root) {
        Span length = Span.of(new long[] {own.bytes()});
        if (whole == null || blocks == null) {
            ranks.gather(length, (Span) null, root);
            ranks.gather(own, null, null, root);
            return;
        }
        long[] lengths = new long[ranks.size()];
        ranks.gather(length, Span.of(lengths), root);
        if (IntStream.range(0, lengths.length).allMatch(rank -> lengths[rank] == blocks.count(rank))) {
            ranks.gather(own, whole, blocks, root);
            return;
        }
        List<Span> targets = new ArrayList<>();
        for (int rank = 0; rank < lengths.length; rank++)
            targets.add(roomFor(lengths[rank], whole.slice(blocks.offset(rank), blocks.count(rank))));
        ranks.gather(Memory.copyOf(own), Span.concat(targets), Blocks.of(lengths), root);
        for (int rank = 0; rank < lengths.length; rank++)
            checkRoom(lengths[rank], whole.slice(blocks.offset(rank), blocks.count(rank)));
    }

    private static Span roomFor(long bytes, Span target) {
        if (bytes == target.bytes()) return target;
        return bytes < target.bytes() ? target.slice(0, bytes) : Memory.allocate(bytes);
    }

    private static void checkRoom(long bytes, Span target) {
        if (bytes > target.bytes())
            throw ErrorClass.TRUNCATE.fault(
                    "a collective brought " + bytes + " bytes for a count that has room for " + target.bytes());
    }
}
