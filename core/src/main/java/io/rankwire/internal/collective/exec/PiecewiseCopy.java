package io.rankwire.internal.collective.exec;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.PiecedRegion;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Relay;
import io.rankwire.internal.protocol.match.Transfer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The download or the upload of a collective's span. It is cut into <em>pieces</em>, so that they can travel in the order in
 * which the schedule needs or finishes them. Positions in the host's copy are native addresses.
 */
final class PiecewiseCopy {
    private static final Comparator<Piece> BY_ADDRESS = Comparator.comparingLong(piece -> piece.start);
    private static final Comparator<Piece> BY_TURN =
            Comparator.<Piece>comparingInt(piece -> piece.round).thenComparingLong(piece -> piece.depth);

    /** Has no pieces, and so never changes. */
    static final PiecewiseCopy NOTHING = new PiecewiseCopy(Transfer.NO_MEMORY, 0, 0);

    /** Pieces travel by their round, and within it by how deep they lie in their step's data. So its steps advance abreast. */
    static final class Piece {
        static final int UNUSED = Integer.MAX_VALUE;

        final long start;
        final long end;
        int round = UNUSED;
        long depth;

        /** Where it ends in the flow. */
        long flowEnd;

        private Piece(long start, long end) {
            this.start = start;
            this.end = end;
        }
    }

    private final Region device;

    /** From an address in the host's copy to an offset in {@link #device}. */
    private final long shift;

    private final List<Piece> byAddress = new ArrayList<>();
    private List<Piece> inFlow = List.of();
    private @Nullable Relay relay;

    /** The host's copy of the bytes at {@code offset} in {@code device} lies at {@code address}. */
    PiecewiseCopy(Region device, long offset, long address) {
        this.device = device;
        this.shift = offset - address;
    }

    /** Adds a range that overlaps no other. */
    void add(long start, long bytes) {
        for (long at = start, end = start + bytes; at < end; at += Device.CHUNK_BYTES)
            byAddress.add(new Piece(at, Math.min(end, at + Device.CHUNK_BYTES)));
    }

    /** After the last range. */
    PiecewiseCopy sorted() {
        byAddress.sort(BY_ADDRESS);
        return this;
    }

    /** The pieces that overlap a range, by address. */
    List<Piece> within(long start, long end) {
        int first = countBefore(start);
        if (first > 0 && byAddress.get(first - 1).end > start) first--;
        return start < end ? byAddress.subList(first, countBefore(end)) : List.of();
    }

    /** Fixes the order. On the thread of the call, whose work on the device the copies follow. */
    void open(boolean upwards, BufferPool pool) {
        if (byAddress.isEmpty()) return;
        inFlow = new ArrayList<>(byAddress);
        inFlow.sort(BY_TURN);
        var anywhere = new RawRegion().at(byAddress.getFirst().start);
        var host = new PiecedRegion.Builder(inFlow.size());
        var onDevice = new PiecedRegion.Builder(inFlow.size());
        for (Piece piece : inFlow) {
            host.add(anywhere, piece.start - anywhere.address(), piece.end - piece.start);
            onDevice.add(device, piece.start + shift, piece.end - piece.start);
            piece.flowEnd = host.bytes();
        }
        PiecedRegion.Builder from = upwards ? host : onDevice;
        PiecedRegion.Builder to = upwards ? onDevice : host;
        relay = new Relay(from.build(), from.offset(), to.build(), to.offset(), host.bytes(), pool);
    }

    List<Piece> inFlow() {
        return inFlow;
    }

    /** Does what can be done with the flow's first {@code bytes}, and returns whether that was anything. */
    boolean step(long bytes) {
        return relay != null && relay.step(bytes);
    }

    /** How many bytes of the flow have arrived. */
    long arrived() {
        return relay == null ? 0 : relay.stored();
    }

    /** The address of a range's first byte that is yet to arrive, or {@code end}. */
    long firstMissing(long start, long end) {
        for (Piece piece : within(start, end)) {
            if (piece.flowEnd > arrived()) return Math.max(start, piece.start);
        }
        return end;
    }

    boolean isDone() {
        return relay == null || relay.isDone();
    }

    /** Whether the device has yet to take some of what it was given. */
    boolean isBehind() {
        return relay != null && relay.isBehind();
    }

    @Nullable
    RuntimeException failure() {
        return relay == null ? null : relay.failure();
    }

    void close() {
        if (relay != null) relay.close();
    }

    /** How many pieces start before an address. */
    private int countBefore(long address) {
        int found = Collections.binarySearch(byAddress, new Piece(address, address), BY_ADDRESS);
        return found >= 0 ? found : -found - 1;
    }
}
