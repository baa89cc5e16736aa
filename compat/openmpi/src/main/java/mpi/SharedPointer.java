package mpi;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.Window;
import java.util.function.LongUnaryOperator;

/** A file's shared position, which is a counter in a window of rank 0. */
final class SharedPointer implements AutoCloseable {
    private final Communicator ranks;
    private final Window counter;

    /** All ranks call this together. */
    SharedPointer(Communicator ranks) {
        this.ranks = ranks;
        counter = Window.allocate(ranks, DataType.LONG, 1);
        counter.lockShared(0);
    }

    /** Returns where the bytes start. */
    long advance(long bytes) {
        return counter.getAndAccumulate(bytes, Op.SUM, 0, 0);
    }

    /** Does as {@link #advance} for all ranks, in their order. They must have ended their own accesses. */
    long advanceInOrder(long bytes) {
        long total = ranks.allReduce(bytes, Op.SUM);
        long[] start = {ranks.rank() == 0 ? advance(total) : 0};
        ranks.bcast(Span.of(start), 0);
        return start[0] + ranks.exclusiveScan(bytes, Op.SUM);
    }

    /** Has rank 0 replace the position. All ranks call this together, and must have ended their own accesses. */
    void move(LongUnaryOperator change) {
        Agreement.onAction(ranks, () -> {
            if (ranks.rank() > 0) return;
            long current = advance(0);
            var _ = advance(change.applyAsLong(current) - current);
        });
    }

    @Override
    public void close() {
        counter.close();
    }
}
