package io.rankwire.internal.api;

import static io.rankwire.internal.api.CollectiveCalls.Mode.ASYNC;
import static io.rankwire.internal.api.CollectiveCalls.Mode.BLOCKING;

import io.rankwire.Blocks;
import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.internal.schedule.Collective;
import org.jspecify.annotations.Nullable;

/** The collective methods of a communicator, each of which only names its call for {@link CollectiveCalls}. */
public abstract sealed class CollectiveMethods extends MessageMethods permits RankCommunicator {
    final CollectiveCalls calls;

    CollectiveMethods(Member member, CollectiveCalls calls) {
        super(member);
        this.calls = calls;
    }

    public final void barrier() {
        calls.call(BLOCKING, Collective.BARRIER, null, null, 0, null);
    }

    public final Request barrierAsync() {
        return calls.call(ASYNC, Collective.BARRIER, null, null, 0, null);
    }

    public final void bcast(Span data, int root) {
        calls.call(BLOCKING, Collective.BCAST, null, data, root, null);
    }

    public final Request bcastAsync(Span data, int root) {
        return calls.call(ASYNC, Collective.BCAST, null, data, root, null);
    }

    public final void gather(Span mine, @Nullable Span all, int root) {
        calls.call(BLOCKING, Collective.GATHER, mine, all, root, null);
    }

    public final Request gatherAsync(Span mine, @Nullable Span all, int root) {
        return calls.call(ASYNC, Collective.GATHER, mine, all, root, null);
    }

    public final void gather(Span mine, @Nullable Span all, @Nullable Blocks blocks, int root) {
        calls.callUneven(BLOCKING, Collective.GATHER, mine, all, root, null, blocks, null);
    }

    public final Request gatherAsync(Span mine, @Nullable Span all, @Nullable Blocks blocks, int root) {
        return calls.callUneven(ASYNC, Collective.GATHER, mine, all, root, null, blocks, null);
    }

    public final void scatter(@Nullable Span all, Span mine, int root) {
        calls.call(BLOCKING, Collective.SCATTER, all, mine, root, null);
    }

    public final Request scatterAsync(@Nullable Span all, Span mine, int root) {
        return calls.call(ASYNC, Collective.SCATTER, all, mine, root, null);
    }

    public final void scatter(@Nullable Span all, @Nullable Blocks blocks, Span mine, int root) {
        calls.callUneven(BLOCKING, Collective.SCATTER, all, mine, root, null, blocks, null);
    }

    public final Request scatterAsync(@Nullable Span all, @Nullable Blocks blocks, Span mine, int root) {
        return calls.callUneven(ASYNC, Collective.SCATTER, all, mine, root, null, blocks, null);
    }

    public final void allGather(Span mine, Span all) {
        calls.call(BLOCKING, Collective.ALL_GATHER, mine, all, 0, null);
    }

    public final Request allGatherAsync(Span mine, Span all) {
        return calls.call(ASYNC, Collective.ALL_GATHER, mine, all, 0, null);
    }

    public final void allGather(Span mine, Span all, Blocks blocks) {
        calls.callUneven(BLOCKING, Collective.ALL_GATHER, mine, all, 0, null, blocks, null);
    }

    public final Request allGatherAsync(Span mine, Span all, Blocks blocks) {
        return calls.callUneven(ASYNC, Collective.ALL_GATHER, mine, all, 0, null, blocks, null);
    }

    public final void allToAll(Span input, Span output) {
        calls.call(BLOCKING, Collective.ALL_TO_ALL, input, output, 0, null);
    }

    public final Request allToAllAsync(Span input, Span output) {
        return calls.call(ASYNC, Collective.ALL_TO_ALL, input, output, 0, null);
    }

    public final void allToAll(Span input, Blocks inputBlocks, Span output, Blocks outputBlocks) {
        calls.callUneven(BLOCKING, Collective.ALL_TO_ALL, input, output, 0, null, inputBlocks, outputBlocks);
    }

    public final Request allToAllAsync(Span input, Blocks inputBlocks, Span output, Blocks outputBlocks) {
        return calls.callUneven(ASYNC, Collective.ALL_TO_ALL, input, output, 0, null, inputBlocks, outputBlocks);
    }

    public final void allReduce(Span input, Span output, Op op) {
        calls.call(BLOCKING, Collective.ALL_REDUCE, input, output, 0, checked(op));
    }

    public final Request allReduceAsync(Span input, Span output, Op op) {
        return calls.call(ASYNC, Collective.ALL_REDUCE, input, output, 0, checked(op));
    }

    public final void allReduce(Span data, Op op) {
        calls.call(BLOCKING, Collective.ALL_REDUCE, data, data, 0, checked(op));
    }

    public final Request allReduceAsync(Span data, Op op) {
        return calls.call(ASYNC, Collective.ALL_REDUCE, data, data, 0, checked(op));
    }

    public final void reduce(Span input, @Nullable Span output, Op op, int root) {
        calls.call(BLOCKING, Collective.REDUCE, input, output, root, checked(op));
    }

    public final Request reduceAsync(Span input, @Nullable Span output, Op op, int root) {
        return calls.call(ASYNC, Collective.REDUCE, input, output, root, checked(op));
    }

    public final void reduceScatter(Span all, Span mine, Op op) {
        calls.call(BLOCKING, Collective.REDUCE_SCATTER, all, mine, 0, checked(op));
    }

    public final Request reduceScatterAsync(Span all, Span mine, Op op) {
        return calls.call(ASYNC, Collective.REDUCE_SCATTER, all, mine, 0, checked(op));
    }

    public final void reduceScatter(Span all, Blocks blocks, Span mine, Op op) {
        calls.callUneven(BLOCKING, Collective.REDUCE_SCATTER, all, mine, 0, checked(op), blocks, null);
    }

    public final Request reduceScatterAsync(Span all, Blocks blocks, Span mine, Op op) {
        return calls.callUneven(ASYNC, Collective.REDUCE_SCATTER, all, mine, 0, checked(op), blocks, null);
    }

    public final void scan(Span input, Span output, Op op) {
        calls.call(BLOCKING, Collective.SCAN, input, output, 0, checked(op));
    }

    public final Request scanAsync(Span input, Span output, Op op) {
        return calls.call(ASYNC, Collective.SCAN, input, output, 0, checked(op));
    }

    public final void exclusiveScan(Span input, Span output, Op op) {
        calls.call(BLOCKING, Collective.EXCLUSIVE_SCAN, input, output, 0, checked(op));
    }

    public final Request exclusiveScanAsync(Span input, Span output, Op op) {
        return calls.call(ASYNC, Collective.EXCLUSIVE_SCAN, input, output, 0, checked(op));
    }

    public final int bcast(int value, int root) {
        return (int) calls.scalar(Collective.BCAST, DataType.INT, value, root, null);
    }

    public final long bcast(long value, int root) {
        return calls.scalar(Collective.BCAST, DataType.LONG, value, root, null);
    }

    public final float bcast(float value, int root) {
        return Float.intBitsToFloat(
                (int) calls.scalar(Collective.BCAST, DataType.FLOAT, Float.floatToRawIntBits(value), root, null));
    }

    public final double bcast(double value, int root) {
        return Double.longBitsToDouble(
                calls.scalar(Collective.BCAST, DataType.DOUBLE, Double.doubleToRawLongBits(value), root, null));
    }

    public final boolean bcast(boolean value, int root) {
        return calls.scalar(Collective.BCAST, DataType.BOOLEAN, value ? 1 : 0, root, null) != 0;
    }

    public final int allReduce(int value, Op op) {
        return (int) calls.scalar(Collective.ALL_REDUCE, DataType.INT, value, 0, checked(op));
    }

    public final long allReduce(long value, Op op) {
        return calls.scalar(Collective.ALL_REDUCE, DataType.LONG, value, 0, checked(op));
    }

    public final float allReduce(float value, Op op) {
        return Float.intBitsToFloat((int)
                calls.scalar(Collective.ALL_REDUCE, DataType.FLOAT, Float.floatToRawIntBits(value), 0, checked(op)));
    }

    public final double allReduce(double value, Op op) {
        return Double.longBitsToDouble(calls.scalar(
                Collective.ALL_REDUCE, DataType.DOUBLE, Double.doubleToRawLongBits(value), 0, checked(op)));
    }

    public final boolean allReduce(boolean value, Op op) {
        return calls.scalar(Collective.ALL_REDUCE, DataType.BOOLEAN, value ? 1 : 0, 0, checked(op)) != 0;
    }

    private static Op checked(Op op) {
        return Arguments.required(op, "operation");
    }
}
