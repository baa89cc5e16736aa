package io.rankwire.io;

import io.rankwire.Blocks;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's part in a collective read or write, which turns all ranks' short pieces into a few long accesses.
 *
 * <p>The stretch of the file that the short pieces cover is cut into <em>stripes</em>. In each round, each of some ranks,
 * the <em>aggregators</em>, has one stripe. All ranks tell it which <em>parts</em> of that they have or want, and the bytes
 * travel in an allToAll. An aggregator reads its stripe in one access, and writes it in one for each run without a gap, so
 * bytes that nobody named are never written. Long pieces need no help, and each rank moves its own.
 */
final class TwoPhase {
    private static final int LONG_PIECE_BYTES = 256 << 10;
    private static final int LEAST_STRIPE_BYTES = 1 << 20;
    private static final int MOST_STRIPE_BYTES = 4 << 20;

    /** Bounds what a rank packs in a round. */
    private static final int MOST_AGGREGATORS = 64;

    /** A round's collectives take about as long as this many accesses, so sparser pieces are moved directly. */
    private static final int PIECES_PER_ROUND = 8;

    private final Team team;
    private final Communicator comm;
    private final Handle handle;
    private final boolean write;

    /** This rank's short pieces, which ascend and do not overlap, and their bytes one after the other. */
    private long[] offsets = {};

    private long[] lengths = {};
    private Span bytes = Span.of(new byte[0]);

    /** The first of them that is not done, how much of it is, and how much of all. */
    private int piece;

    private long doneInPiece;
    private long done;

    private byte[] stripe = {};

    TwoPhase(Team team, Handle handle, boolean write) {
        this.team = team;
        this.comm = team.comm;
        this.handle = handle;
        this.write = write;
    }

    /** Moves the pieces that need no help, and keeps the others for {@link #finish}. */
    void begin(Blocks pieces, Span all) throws IOException {
        long[] positions = new long[pieces.size()];
        for (int i = 1; i < positions.length; i++) positions[i] = positions[i - 1] + pieces.count(i - 1);
        int[] kept = new int[positions.length];
        int count = 0;
        long end = 0;
        for (int i : ascending(pieces)) {
            if (pieces.count(i) == 0) continue;
            if (pieces.count(i) >= LONG_PIECE_BYTES || pieces.offset(i) < end) {
                handle.move(pieces.offset(i), all.slice(positions[i], pieces.count(i)), write);
            } else {
                kept[count++] = i;
                end = pieces.offset(i) + pieces.count(i);
            }
        }
        if (count == 0) return;
        offsets = Arrays.stream(kept, 0, count).mapToLong(pieces::offset).toArray();
        lengths = Arrays.stream(kept, 0, count).mapToLong(pieces::count).toArray();
        bytes = all.indexed(Blocks.at(
                Arrays.stream(kept, 0, count).mapToLong(i -> positions[i]).toArray(), lengths));
    }

    /** All ranks call this together. */
    void finish() throws IOException {
        int count = offsets.length;
        long[] greatest = count == 0
                ? team.agree(Long.MIN_VALUE, 0, 0)
                : team.agree(-offsets[0], offsets[count - 1] + lengths[count - 1], count);
        if (greatest[2] == 0) return;
        long start = -greatest[0] & -LEAST_STRIPE_BYTES;
        long extent = greatest[1] - start;
        int aggregators =
                (int) Math.min(Math.min(comm.size(), MOST_AGGREGATORS), Math.ceilDiv(extent, LEAST_STRIPE_BYTES));
        long share = Math.min(Math.ceilDiv(extent, aggregators), MOST_STRIPE_BYTES);
        int stripeBytes = (int) Math.ceilDiv(share, LEAST_STRIPE_BYTES) * LEAST_STRIPE_BYTES;
        long roundBytes = (long) aggregators * stripeBytes;
        long rounds = Math.ceilDiv(extent, roundBytes);
        if (rounds > 1 && rounds > greatest[2] / PIECES_PER_ROUND) {
            if (count > 0) team.attempt(() -> handle.move(Blocks.at(offsets, lengths), bytes, write));
        } else {
            for (long round = 0; round < rounds; round++)
                exchange(start + round * roundBytes, aggregators, stripeBytes);
        }
        team.agree();
    }

    private void exchange(long start, int aggregators, int stripeBytes) {
        // Aggregators lie far apart, and so on different hosts.
        int spacing = comm.size() / aggregators;
        List<int[]> mine = new ArrayList<>();
        long first = done;
        for (int rank = 0; rank < comm.size(); rank++) {
            boolean aggregates = rank % spacing == 0 && rank / spacing < aggregators;
            mine.add(aggregates ? takeParts(start + (long) (rank / spacing) * stripeBytes, stripeBytes) : new int[0]);
        }
        List<int[]> theirs = comm.allToAll(mine, Codec.INTS);
        Span own = bytes.slice(first, done - first);
        Span packed = Span.of(new byte[(int) own.count()]);
        long stripeStart = start + (long) (comm.rank() / spacing) * stripeBytes;
        int[] parts = theirs.stream().flatMapToInt(Arrays::stream).toArray();
        if (write) {
            team.attempt(() -> own.copyTo(packed));
            Blocks incoming = blocksOf(theirs);
            byte[] received = new byte[Math.toIntExact(incoming.extent())];
            comm.allToAll(packed, blocksOf(mine), Span.of(received), incoming);
            team.attempt(() -> writeStripe(stripeStart, parts, received));
        } else {
            Span wanted = viewOf(parts);
            team.attempt(() -> readStripe(stripeStart, parts));
            comm.allToAll(wanted, blocksOf(theirs), packed, blocksOf(mine));
            team.attempt(() -> packed.copyTo(own));
        }
    }

    /** This rank's parts of a stripe, as pairs of a start in it and a length. */
    private int[] takeParts(long stripeStart, int stripeBytes) {
        IntStream.Builder parts = IntStream.builder();
        while (piece < offsets.length && offsets[piece] + doneInPiece - stripeStart < stripeBytes) {
            int at = (int) (offsets[piece] + doneInPiece - stripeStart);
            int length = (int) Math.min(lengths[piece] - doneInPiece, stripeBytes - at);
            parts.add(at).add(length);
            done += length;
            doneInPiece += length;
            if (doneInPiece < lengths[piece]) break;
            piece++;
            doneInPiece = 0;
        }
        return parts.build().toArray();
    }

    private void writeStripe(long stripeStart, int[] parts, byte[] received) throws IOException {
        makeRoom(parts);
        var filled = new BitSet();
        for (int i = 0, from = 0; i < parts.length; from += parts[i + 1], i += 2) {
            System.arraycopy(received, from, stripe, parts[i], parts[i + 1]);
            filled.set(parts[i], parts[i] + parts[i + 1]);
        }
        for (int run = filled.nextSetBit(0); run >= 0; ) {
            int end = filled.nextClearBit(run);
            handle.move(stripeStart + run, Span.of(stripe, run, end - run), true);
            run = filled.nextSetBit(end);
        }
    }

    private void readStripe(long stripeStart, int[] parts) throws IOException {
        int end = endOf(parts);
        int start = end;
        for (int i = 0; i < parts.length; i += 2) start = Math.min(start, parts[i]);
        handle.move(stripeStart + start, Span.of(stripe, start, end - start), false);
    }

    private Span viewOf(int[] parts) {
        makeRoom(parts);
        long[] starts = new long[parts.length / 2];
        long[] counts = new long[starts.length];
        Arrays.setAll(starts, i -> parts[2 * i]);
        Arrays.setAll(counts, i -> parts[2 * i + 1]);
        return parts.length == 0 ? Span.of(stripe) : Span.of(stripe).indexed(Blocks.at(starts, counts));
    }

    private void makeRoom(int[] parts) {
        int end = endOf(parts);
        if (stripe.length < end) stripe = new byte[end];
    }

    private static int endOf(int[] parts) {
        int end = 0;
        for (int i = 0; i < parts.length; i += 2) end = Math.max(end, parts[i] + parts[i + 1]);
        return end;
    }

    private static Blocks blocksOf(List<int[]> partsByRank) {
        long[] counts = new long[partsByRank.size()];
        for (int rank = 0; rank < counts.length; rank++) {
            int[] parts = partsByRank.get(rank);
            for (int i = 1; i < parts.length; i += 2) counts[rank] += parts[i];
        }
        return Blocks.of(counts);
    }

    private static int[] ascending(Blocks pieces) {
        IntStream indices = IntStream.range(0, pieces.size());
        if (IntStream.range(1, pieces.size()).allMatch(i -> pieces.offset(i - 1) <= pieces.offset(i)))
            return indices.toArray();
        return indices.boxed()
                .sorted(Comparator.comparingLong(pieces::offset))
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
