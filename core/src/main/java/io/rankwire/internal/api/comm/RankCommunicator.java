package io.rankwire.internal.api.comm;

import static io.rankwire.internal.api.comm.CollectiveCalls.Mode.ASYNC;
import static io.rankwire.internal.api.comm.CollectiveCalls.Mode.BLOCKING;

import io.rankwire.Blocks;
import io.rankwire.Bridge;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Group;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Port;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.rank.Meetings;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.rank.Rank;
import io.rankwire.internal.api.request.Requests;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.collective.exec.Collectives;
import io.rankwire.internal.collective.exec.SwitchPath;
import io.rankwire.internal.collective.exec.Switches;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.collective.shm.ControlBlock;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Context;
import java.time.Duration;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One rank's end of a communicator. */
public final class RankCommunicator extends MessageMethods implements Communicator {
    final Member member;
    final Splitter splitter;
    final CollectiveCalls calls;
    private final int[] ranks;
    final Collectives collectives;
    private final Planner planner;
    final Recovery recovery;

    /** Opens the context, under the engine's lock. */
    public RankCommunicator(Rank job, Context context, int[] ranks, @Nullable ControlBlock controlBlock) {
        var self = new Member(job, context, context.size());
        Planner chooser = job.cluster.planner(ranks, job.cluster.sharesMemory(ranks));
        var opened = new Collectives(self.agenda, job.messenger, context, chooser, job.reducers, controlBlock);
        super(self);
        calls = new CollectiveCalls(self, opened);
        member = self;
        planner = chooser;
        collectives = opened;
        Switches switches = job.switches;
        if (switches != null) opened.use(new SwitchPath(switches, job.cluster.planner(ranks, false), ranks, self.rank));
        this.ranks = ranks;
        splitter = new Splitter(member, calls);
        recovery = new Recovery(member, collectives, splitter);
    }

    @Override
    public int rank() {
        return member.rank;
    }

    @Override
    public int size() {
        return member.size;
    }

    @Override
    public Job job() {
        return member.job.owner.job();
    }

    @Override
    public Communicator dup() {
        return splitter.split("dup", 0, 0);
    }

    @Override
    public Communicator split(int color, int key) {
        return splitter.split("split", color, key);
    }

    @Override
    public void revoke() {
        recovery.revoke();
    }

    @Override
    public boolean agree(boolean flag) {
        return recovery.agree(flag);
    }

    @Override
    public Communicator shrink() {
        return recovery.shrink();
    }

    @Override
    public Communicator repair(Duration timeout) {
        return member.job.owner.meetings().repair(this, Requests.nanosOf(timeout));
    }

    @Override
    public Communicator grow(Duration timeout) {
        return member.job.owner.meetings().grow(this, Requests.nanosOf(timeout));
    }

    @Override
    public Bridge accept(@Nullable Port port, int root, Duration timeout) {
        return meetings("accept", root).accept(this, port, root, Requests.nanosOf(timeout));
    }

    @Override
    public Bridge connect(@Nullable String name, int root, Duration timeout) {
        return meetings("connect", root).connect(this, name, root, Requests.nanosOf(timeout));
    }

    @Override
    public Bridge spawn(@Nullable List<List<String>> programs, int root, Duration timeout) {
        return meetings("spawn", root).spawn(this, programs, root, Requests.nanosOf(timeout));
    }

    private Meetings meetings(String call, int root) {
        if (root < 0 || root >= member.size)
            throw member.arguments.wrong(call, "the root is " + root + "; it must be from 0 to " + (member.size - 1));
        return member.job.owner.meetings();
    }

    @Override
    public void abort(int status, String reason) {
        if (status < 1 || status > 255)
            throw member.arguments.wrong("abort", "the status is " + status + "; it must be from 1 to 255");
        member.job.owner.abort(status, String.valueOf(reason));
    }

    @Override
    public void close() {
        if (equals(job().world())) return;
        member.engine.enter();
        try {
            if (!member.closed) collectives.close();
            member.markClosed();
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    @Override
    public Group group() {
        return RankGroup.of(member.job, ranks);
    }

    @Override
    public Communicator subset(Group group) {
        return splitter.subset("subset", RankGroup.checked(group, member.job));
    }

    @Override
    public Communicator splitByHost() {
        return splitter.split("host", member.job.owner.hostOf(member.messenger.rank()), 0);
    }

    @Override
    public Bridge bridge(Group local, Group remote) {
        return RankBridge.open(this, local, remote);
    }

    @Override
    public <T> T bcast(@Nullable T value, Codec<T> codec, int root) {
        return ValueCollectives.bcast(this, value, codec, root);
    }

    @Override
    public <T> List<T> gather(T value, Codec<T> codec, int root) {
        return ValueCollectives.gather(this, value, codec, root);
    }

    @Override
    public <T> List<T> allGather(T value, Codec<T> codec) {
        return ValueCollectives.gather(this, value, codec, null);
    }

    @Override
    public <T> T scatter(@Nullable List<? extends T> values, Codec<T> codec, int root) {
        return ValueCollectives.scatter(this, values, codec, root);
    }

    @Override
    public <T> List<T> allToAll(List<? extends T> values, Codec<T> codec) {
        return ValueCollectives.allToAll(this, values, codec);
    }

    @Override
    public <T> @Nullable T reduce(T value, Codec<T> codec, BinaryOperator<T> function, int root) {
        return ValueReduction.reduce(this, value, codec, function, root);
    }

    @Override
    public <T> T allReduce(T value, Codec<T> codec, BinaryOperator<T> function) {
        return ValueReduction.allReduce(this, value, codec, function);
    }

    /** A duplicate for the messages of a graph or a window, which is revoked with this one. It is a collective. */
    RankCommunicator companion(String name) {
        RankCommunicator companion = splitter.split(name, 0, 0);
        recovery.adopt(companion);
        return companion;
    }

    /** Under the lock: fails all its operations on all ranks, even if the cause is only the loss of one. */
    void failAll(Failure cause) {
        if (member.closed || member.agenda.isClosing()) return;
        boolean loss = cause.kind() == Failure.Kind.DIED || cause.kind() == Failure.Kind.CLOSED;
        String detail =
                "rank " + member.context.memberOf(loss ? cause.rank() : member.messenger.rank()) + " " + cause.detail();
        collectives.revoke(loss ? new Failure(Failure.Kind.REVOKED, cause.rank(), detail) : cause);
    }

    /** After an interrupt in a call that cannot be withdrawn: fails all ranks, waits for the call to end, and throws. */
    void abandon(String title, Operation operation) {
        member.engine.enter();
        try {
            failAll(new Failure(Failure.Kind.OTHER, -1, "rank " + member.rank + " was interrupted in " + title));
            member.engine.await(operation, Long.MAX_VALUE, false);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
        throw new WaitInterruptedException(title + ": interrupted, which fails it on all ranks");
    }

    <T> T withPlanner(Function<Planner, T> question) {
        member.enter("tune");
        try {
            return question.apply(planner);
        } catch (Error e) {
            throw member.engine.fail(e);
        } finally {
            member.engine.leave();
        }
    }

    @Override
    public String toString() {
        return "Communicator[" + member.context.name() + ", rank " + member.rank + " of " + member.size + "]";
    }

    @Override
    public void barrier() {
        calls.call(BLOCKING, Collective.BARRIER, null, null, 0, null);
    }

    @Override
    public Request barrierAsync() {
        return calls.call(ASYNC, Collective.BARRIER, null, null, 0, null);
    }

    @Override
    public void bcast(Span data, int root) {
        calls.call(BLOCKING, Collective.BCAST, null, data, root, null);
    }

    @Override
    public Request bcastAsync(Span data, int root) {
        return calls.call(ASYNC, Collective.BCAST, null, data, root, null);
    }

    @Override
    public void gather(Span mine, @Nullable Span all, int root) {
        calls.call(BLOCKING, Collective.GATHER, mine, all, root, null);
    }

    @Override
    public Request gatherAsync(Span mine, @Nullable Span all, int root) {
        return calls.call(ASYNC, Collective.GATHER, mine, all, root, null);
    }

    @Override
    public void gather(Span mine, @Nullable Span all, @Nullable Blocks blocks, int root) {
        calls.callUneven(BLOCKING, Collective.GATHER, mine, all, root, null, blocks, null);
    }

    @Override
    public Request gatherAsync(Span mine, @Nullable Span all, @Nullable Blocks blocks, int root) {
        return calls.callUneven(ASYNC, Collective.GATHER, mine, all, root, null, blocks, null);
    }

    @Override
    public void scatter(@Nullable Span all, Span mine, int root) {
        calls.call(BLOCKING, Collective.SCATTER, all, mine, root, null);
    }

    @Override
    public Request scatterAsync(@Nullable Span all, Span mine, int root) {
        return calls.call(ASYNC, Collective.SCATTER, all, mine, root, null);
    }

    @Override
    public void scatter(@Nullable Span all, @Nullable Blocks blocks, Span mine, int root) {
        calls.callUneven(BLOCKING, Collective.SCATTER, all, mine, root, null, blocks, null);
    }

    @Override
    public Request scatterAsync(@Nullable Span all, @Nullable Blocks blocks, Span mine, int root) {
        return calls.callUneven(ASYNC, Collective.SCATTER, all, mine, root, null, blocks, null);
    }

    @Override
    public void allGather(Span mine, Span all) {
        calls.call(BLOCKING, Collective.ALL_GATHER, mine, all, 0, null);
    }

    @Override
    public Request allGatherAsync(Span mine, Span all) {
        return calls.call(ASYNC, Collective.ALL_GATHER, mine, all, 0, null);
    }

    @Override
    public void allGather(Span mine, Span all, Blocks blocks) {
        calls.callUneven(BLOCKING, Collective.ALL_GATHER, mine, all, 0, null, blocks, null);
    }

    @Override
    public Request allGatherAsync(Span mine, Span all, Blocks blocks) {
        return calls.callUneven(ASYNC, Collective.ALL_GATHER, mine, all, 0, null, blocks, null);
    }

    @Override
    public void allToAll(Span input, Span output) {
        calls.call(BLOCKING, Collective.ALL_TO_ALL, input, output, 0, null);
    }

    @Override
    public Request allToAllAsync(Span input, Span output) {
        return calls.call(ASYNC, Collective.ALL_TO_ALL, input, output, 0, null);
    }

    @Override
    public void allToAll(Span input, Blocks inputBlocks, Span output, Blocks outputBlocks) {
        calls.callUneven(BLOCKING, Collective.ALL_TO_ALL, input, output, 0, null, inputBlocks, outputBlocks);
    }

    @Override
    public Request allToAllAsync(Span input, Blocks inputBlocks, Span output, Blocks outputBlocks) {
        return calls.callUneven(ASYNC, Collective.ALL_TO_ALL, input, output, 0, null, inputBlocks, outputBlocks);
    }

    @Override
    public void allReduce(Span input, Span output, Op op) {
        calls.call(BLOCKING, Collective.ALL_REDUCE, input, output, 0, checked(op));
    }

    @Override
    public Request allReduceAsync(Span input, Span output, Op op) {
        return calls.call(ASYNC, Collective.ALL_REDUCE, input, output, 0, checked(op));
    }

    @Override
    public void allReduce(Span data, Op op) {
        calls.call(BLOCKING, Collective.ALL_REDUCE, data, data, 0, checked(op));
    }

    @Override
    public Request allReduceAsync(Span data, Op op) {
        return calls.call(ASYNC, Collective.ALL_REDUCE, data, data, 0, checked(op));
    }

    @Override
    public void reduce(Span input, @Nullable Span output, Op op, int root) {
        calls.call(BLOCKING, Collective.REDUCE, input, output, root, checked(op));
    }

    @Override
    public Request reduceAsync(Span input, @Nullable Span output, Op op, int root) {
        return calls.call(ASYNC, Collective.REDUCE, input, output, root, checked(op));
    }

    @Override
    public void reduceScatter(Span all, Span mine, Op op) {
        calls.call(BLOCKING, Collective.REDUCE_SCATTER, all, mine, 0, checked(op));
    }

    @Override
    public Request reduceScatterAsync(Span all, Span mine, Op op) {
        return calls.call(ASYNC, Collective.REDUCE_SCATTER, all, mine, 0, checked(op));
    }

    @Override
    public void reduceScatter(Span all, Blocks blocks, Span mine, Op op) {
        calls.callUneven(BLOCKING, Collective.REDUCE_SCATTER, all, mine, 0, checked(op), blocks, null);
    }

    @Override
    public Request reduceScatterAsync(Span all, Blocks blocks, Span mine, Op op) {
        return calls.callUneven(ASYNC, Collective.REDUCE_SCATTER, all, mine, 0, checked(op), blocks, null);
    }

    @Override
    public void scan(Span input, Span output, Op op) {
        calls.call(BLOCKING, Collective.SCAN, input, output, 0, checked(op));
    }

    @Override
    public Request scanAsync(Span input, Span output, Op op) {
        return calls.call(ASYNC, Collective.SCAN, input, output, 0, checked(op));
    }

    @Override
    public void exclusiveScan(Span input, Span output, Op op) {
        calls.call(BLOCKING, Collective.EXCLUSIVE_SCAN, input, output, 0, checked(op));
    }

    @Override
    public Request exclusiveScanAsync(Span input, Span output, Op op) {
        return calls.call(ASYNC, Collective.EXCLUSIVE_SCAN, input, output, 0, checked(op));
    }

    @Override
    public int bcast(int value, int root) {
        return (int) calls.scalar(Collective.BCAST, DataType.INT, value, root, null);
    }

    @Override
    public long bcast(long value, int root) {
        return calls.scalar(Collective.BCAST, DataType.LONG, value, root, null);
    }

    @Override
    public float bcast(float value, int root) {
        return Float.intBitsToFloat(
                (int) calls.scalar(Collective.BCAST, DataType.FLOAT, Float.floatToRawIntBits(value), root, null));
    }

    @Override
    public double bcast(double value, int root) {
        return Double.longBitsToDouble(
                calls.scalar(Collective.BCAST, DataType.DOUBLE, Double.doubleToRawLongBits(value), root, null));
    }

    @Override
    public boolean bcast(boolean value, int root) {
        return calls.scalar(Collective.BCAST, DataType.BOOLEAN, value ? 1 : 0, root, null) != 0;
    }

    @Override
    public int allReduce(int value, Op op) {
        return (int) calls.scalar(Collective.ALL_REDUCE, DataType.INT, value, 0, checked(op));
    }

    @Override
    public long allReduce(long value, Op op) {
        return calls.scalar(Collective.ALL_REDUCE, DataType.LONG, value, 0, checked(op));
    }

    @Override
    public float allReduce(float value, Op op) {
        return Float.intBitsToFloat((int)
                calls.scalar(Collective.ALL_REDUCE, DataType.FLOAT, Float.floatToRawIntBits(value), 0, checked(op)));
    }

    @Override
    public double allReduce(double value, Op op) {
        return Double.longBitsToDouble(calls.scalar(
                Collective.ALL_REDUCE, DataType.DOUBLE, Double.doubleToRawLongBits(value), 0, checked(op)));
    }

    @Override
    public boolean allReduce(boolean value, Op op) {
        return calls.scalar(Collective.ALL_REDUCE, DataType.BOOLEAN, value ? 1 : 0, 0, checked(op)) != 0;
    }

    @Override
    public int exclusiveScan(int value, Op op) {
        return (int) ScalarScan.ofIntegers(this, DataType.INT, value, op);
    }

    @Override
    public long exclusiveScan(long value, Op op) {
        return ScalarScan.ofIntegers(this, DataType.LONG, value, op);
    }

    @Override
    public double exclusiveScan(double value, Op op) {
        return ScalarScan.ofDoubles(this, value, op);
    }

    private static Op checked(Op op) {
        return Arguments.required(op, "operation");
    }
}
