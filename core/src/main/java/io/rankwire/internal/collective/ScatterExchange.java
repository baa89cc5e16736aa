package io.rankwire.internal.collective;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Regions;

/**
 * Each sheet holds a piece of the block for each other member, side by side. A member reduces its pieces for
 * reduceScatter, and copies them out for allToAll.
 */
final class ScatterExchange extends Exchange {
    private final Fold fold;
    private final BufferPool pool;
    private long piece;

    ScatterExchange(Board board, int self, int size, Fold fold, BufferPool pool) {
        super(board, self, size);
        this.fold = fold;
        this.pool = pool;
    }

    @Override
    boolean prepare(int sheetBytes) {
        long longest = call.longestBlockBytes(call.call.inputBlocks);
        long room = Fold.wholeUnits(sheetBytes / (size - 1), call.call.unitBytes);
        if (room == 0 || !Fold.serves(call)) return false;
        piece = Math.min(room, longest);
        divide(longest, piece, size - 1);
        return true;
    }

    @Override
    long unsharedBytes() {
        return call.call.collective == Collective.ALL_TO_ALL && !call.call.inPlace ? call.blockBytes(null, self) : 0;
    }

    @Override
    void fill(long index, long address) {
        Partition blocks = call.call.inputBlocks;
        for (int member = 0; member < size; member++) {
            long bytes = pieceOf(call.blockBytes(blocks, member), piece, index);
            if (member == self || bytes == 0) continue;
            long source = call.inputOffset + call.blockOffset(blocks, member) + index * piece;
            call.input.copyTo(source, address + place(self, member), bytes);
        }
    }

    @Override
    void consume(long index, long sheet) {
        Partition blocks = call.call.inputBlocks;
        long bytes = pieceOf(call.blockBytes(blocks, self), piece, index);
        if (bytes == 0) return;
        long own = call.inputOffset + call.blockOffset(blocks, self) + index * piece;
        long target = call.outputOffset + index * piece;
        if (call.call.collective == Collective.REDUCE_SCATTER) {
            for (int member = 0; member < size; member++)
                fold.operands[member] = payload(member, sheet) + place(member, self);
            fold.run(call, own, target, bytes);
            return;
        }
        for (int member = 0; member < size; member++) {
            long at = target + call.blockOffset(null, member);
            if (member != self) call.output.copyFrom(at, payload(member, sheet) + place(member, self), bytes);
            else if (!call.call.inPlace) Regions.copy(call.input, own, call.output, at, bytes, pool);
        }
    }

    /** Where a reader's piece lies on a poster's sheet, which has none for the poster. */
    private long place(int poster, int reader) {
        return (reader > poster ? reader - 1 : reader) * piece;
    }
}
