package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.Collective;

/** Members post their whole vectors, and the root or each of them reduces them all. An allReduce does so only for short ones. */
final class ReduceExchange extends Exchange {
    private final Fold fold;
    private long piece;

    ReduceExchange(Channel channel, Operands data, Fold fold) {
        super(channel, data);
        this.fold = fold;
    }

    @Override
    void prepare(int chunkBytes) {
        piece = data.longestBytes <= chunkBytes ? chunkBytes : Fold.wholeUnits(chunkBytes, data.unitBytes);
        divide(data.longestBytes, piece, 1);
        if (data.step.pattern() == Collective.REDUCE) flowToRoot();
        else flowAmongAll();
    }

    @Override
    void fill(long index, long address) {
        data.input.copyTo(data.inputOffset + index * piece, address, pieceOf(data.longestBytes, piece, index));
    }

    @Override
    void consume(long index, long chunk) {
        if (source == Channel.NOBODY) return;
        for (int member = 0; member < size; member++) fold.set(member, payload(member, chunk));
        fold.run(
                data.inputOffset + index * piece,
                data.outputOffset + index * piece,
                pieceOf(data.longestBytes, piece, index));
    }
}
