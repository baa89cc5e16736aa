package io.rankwire.internal.collective;

import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Regions;

/** Each member posts its block, piece by piece, and copies out the others'. With empty blocks it is a barrier. */
final class AllGatherExchange extends Exchange {
    private final BufferPool pool;
    private long piece;
    private boolean empty;

    AllGatherExchange(Board board, int self, int size, BufferPool pool) {
        super(board, self, size);
        this.pool = pool;
    }

    @Override
    boolean prepare(int sheetBytes) {
        long longest = call.longestBlockBytes(call.call.outputBlocks);
        empty = longest == 0;
        piece = sheetBytes;
        divide(longest, piece, 1);
        return true;
    }

    @Override
    long unsharedBytes() {
        return size == 2 ? call.blockBytes(call.call.outputBlocks, self) : 0;
    }

    @Override
    void fill(long index, long address) {
        long bytes = pieceOf(call.blockBytes(call.call.outputBlocks, self), piece, index);
        if (bytes > 0) call.input.copyTo(call.inputOffset + index * piece, address, bytes);
    }

    @Override
    void consume(long index, long sheet) {
        if (empty) return;
        Partition blocks = call.call.outputBlocks;
        for (int i = 0, member = self; i < size; i++, member = member + 1 == size ? 0 : member + 1) {
            long bytes = pieceOf(call.blockBytes(blocks, member), piece, index);
            long target = call.outputOffset + call.blockOffset(blocks, member) + index * piece;
            if (bytes == 0) continue;
            if (member != self) call.output.copyFrom(target, payload(member, sheet), bytes);
            else if (!call.call.inPlace)
                Regions.copy(call.input, call.inputOffset + index * piece, call.output, target, bytes, pool);
        }
    }
}
