package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Regions;
import java.util.Objects;

/**
 * Each chunk holds a piece of the block for each other member, side by side. A member reduces its pieces for
 * reduceScatter, and copies them out for allToAll and scatter.
 */
final class ScatterExchange extends Exchange {
    private final Fold fold;
    private final BufferPool pool;
    private long piece;

    ScatterExchange(Channel channel, Operands data, Fold fold, BufferPool pool) {
        super(channel, data);
        this.fold = fold;
        this.pool = pool;
    }

    @Override
    void prepare(int chunkBytes) {
        piece = Math.min(Fold.wholeUnits(chunkBytes / (size - 1), data.unitBytes), data.longestBytes);
        divide(data.longestBytes, piece, size - 1);
        if (data.step.pattern() == Collective.SCATTER) flowFromRoot();
        else flowAmongAll();
    }

    @Override
    void fill(long index, long address) {
        for (int member = 0; member < size; member++) {
            long bytes = pieceOf(data.step.unitsTo(member) * data.unitBytes, piece, index);
            if (member != self && bytes > 0)
                data.input.copyTo(inputOf(member, index), address + place(self, member), bytes);
        }
    }

    @Override
    void consume(long index, long chunk) {
        Partition blocks = data.step.outputBlocks();
        if (blocks != null) {
            for (int member = 0; member < size; member++)
                copyOut(member, blocks.offset(member), blocks.count(member), index, chunk);
        } else if (data.step.pattern() == Collective.SCATTER) {
            copyOut(data.step.root(), 0, data.step.count(), index, chunk);
        } else {
            long bytes = pieceOf(data.step.count() * data.unitBytes, piece, index);
            if (bytes == 0) return;
            for (int member = 0; member < size; member++)
                fold.set(member, payload(member, chunk) + place(member, self));
            fold.run(inputOf(self, index), data.outputOffset + index * piece, bytes);
        }
    }

    /** {@code offset} and {@code count} are the block's in the output, in units. */
    private void copyOut(int poster, long offset, long count, long index, long chunk) {
        long bytes = pieceOf(count * data.unitBytes, piece, index);
        long target = data.outputOffset + offset * data.unitBytes + index * piece;
        if (bytes == 0) return;
        if (poster != self) data.output.copyFrom(target, payload(poster, chunk) + place(poster, self), bytes);
        else if (!data.step.inPlace()) Regions.copy(data.input, inputOf(self, index), data.output, target, bytes, pool);
    }

    private long inputOf(int reader, long index) {
        return data.inputOffset
                + Objects.requireNonNull(data.step.inputBlocks()).offset(reader) * data.unitBytes
                + index * piece;
    }

    /** Where a reader's piece lies in a poster's chunk, which has none for the poster. */
    private long place(int poster, int reader) {
        return (reader > poster ? reader - 1 : reader) * piece;
    }
}
