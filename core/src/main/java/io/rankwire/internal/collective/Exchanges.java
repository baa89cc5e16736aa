package io.rankwire.internal.collective;

import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.reduce.Reducers;
import org.jspecify.annotations.Nullable;

/** Picks the {@link Exchange} for a direct call. */
final class Exchanges {
    /**
     * When all members run at once, short sheets let one's copy in overlap the others' copies out, and stay in the
     * second-level cache. When they take turns, each sheet costs a turn, so sheets are as long as they can be.
     */
    private static final int PIPELINED_BYTES = 64 << 10;

    /** Up to this many bytes from all members together, each reduces the whole vector and saves a step. */
    private static final int WHOLE_VECTOR_BYTES = 32 << 10;

    private final int size;
    private final int sheetBytes;
    private final Exchange bcast;
    private final Exchange allGather;
    private final Exchange scatter;
    private final Exchange allReduceWhole;
    private final Exchange allReduceSliced;

    Exchanges(Board board, int self, int size, Messenger messenger, Reducers reducers) {
        this.size = size;
        this.sheetBytes = messenger.oversubscribed() || size > 4 ? board.slotBytes() : PIPELINED_BYTES;
        var fold = new Fold(self, size, reducers);
        bcast = new BcastExchange(board, self, size);
        allGather = new AllGatherExchange(board, self, size, messenger.pool());
        scatter = new ScatterExchange(board, self, size, fold, messenger.pool());
        allReduceWhole = new AllReduceWholeExchange(board, self, size, fold);
        allReduceSliced = new AllReduceSlicedExchange(board, self, size, fold);
    }

    /** Returns null, on all members alike, if the call cannot go on sheets. */
    @Nullable
    Exchange prepare(Invocation invocation) {
        CallKey call = invocation.call;
        Exchange exchange = switch (call.collective) {
            case BCAST -> bcast;
            case BARRIER, ALL_GATHER -> allGather;
            case REDUCE_SCATTER, ALL_TO_ALL -> scatter;
            case ALL_REDUCE ->
                call.count * call.unitBytes * size <= WHOLE_VECTOR_BYTES ? allReduceWhole : allReduceSliced;
            default -> null;
        };
        if (exchange == null) return null;
        if (!invocation.equals(exchange.call)) exchange.call = invocation;
        return exchange.prepare(sheetBytes) ? exchange : null;
    }
}
