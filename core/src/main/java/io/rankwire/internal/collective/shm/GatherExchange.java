package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Regions;

/** Members post their blocks, piece by piece, and the root or all of them copy them out. With no blocks it is a barrier. */
final class GatherExchange extends Exchange {
    private final BufferPool pool;
    private long piece;

    GatherExchange(Channel channel, Operands data, BufferPool pool) {
        super(channel, data);
        this.pool = pool;
    }

    @Override
    void prepare(int chunkBytes) {
        piece = chunkBytes;
        divide(data.longestBytes, piece, 1);
        if (data.step.pattern() == Collective.GATHER) flowToRoot();
        else flowAmongAll();
        if (data.step.spared()) source = Channel.NOBODY;
    }

    @Override
    void fill(long index, long address) {
        long bytes = pieceOf(data.step.count() * data.unitBytes, piece, index);
        if (bytes > 0) data.input.copyTo(data.inputOffset + index * piece, address, bytes);
    }

    @Override
    void consume(long index, long chunk) {
        Partition blocks = data.step.outputBlocks();
        if (blocks == null || source == Channel.NOBODY) return;
        for (int i = 0, member = self; i < size; i++, member = member + 1 == size ? 0 : member + 1) {
            long bytes = pieceOf(blocks.count(member) * data.unitBytes, piece, index);
            long target = data.outputOffset + blocks.offset(member) * data.unitBytes + index * piece;
            if (bytes == 0) continue;
            if (member != self) data.output.copyFrom(target, payload(member, chunk), bytes);
            else if (!data.step.inPlace())
                Regions.copy(data.input, data.inputOffset + index * piece, data.output, target, bytes, pool);
        }
    }
}
