package io.rankwire.mpi.internal;

import io.rankwire.Blocks;
import io.rankwire.Bridge;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Span;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of an intercommunicator. Each is one all-to-all exchange on a communicator of both groups, in which
 * the blocks within a group are empty. So none has a second stage that would need a thread, and a reduction is folded
 * by the rank that gets it.
 */
record BetweenGroups(Dialect dialect, Bridge bridge, Communicator both, boolean async) implements Collectives {
    private static final IntFunction<Span> NONE = each(Memory.NOTHING);

    @Override
    public Pending barrier() {
        return new Call(async).run(both::barrier, both::barrierAsync);
    }

    @Override
    public Pending bcast(Items data, int root) {
        var call = new Call(async);
        if (root == Dialect.ROOT) return exchange(call, each(call.read(data.span())), NONE);
        return exchange(call, NONE, only(root, () -> call.write(data)));
    }

    @Override
    public Pending gather(@Nullable Items mine, Parts all, int root) {
        var call = new Call(async);
        if (root == Dialect.ROOT) return exchange(call, NONE, blocks(all, all.target(call, others())));
        return exchange(call, only(root, () -> call.read(given(mine).span())), NONE);
    }

    @Override
    public Pending scatter(Parts all, @Nullable Items mine, int root) {
        var call = new Call(async);
        if (root == Dialect.ROOT) return exchange(call, blocks(all, call.read(all.span(others()))), NONE);
        return exchange(call, NONE, only(root, () -> call.write(given(mine))));
    }

    @Override
    public Pending allGather(@Nullable Items mine, Parts all) {
        var call = new Call(async);
        return exchange(call, each(call.read(given(mine), all.base)), blocks(all, all.target(call, others())));
    }

    @Override
    public Pending allToAll(Parts input, Parts output) {
        var call = new Call(async);
        return exchange(
                call,
                blocks(input, call.read(input.span(others()), input.base, output.base)),
                blocks(output, output.target(call, others())));
    }

    @Override
    public Pending reduce(@Nullable Items input, Items output, Operator operator, int root) {
        var call = new Call(async);
        if (root == Dialect.ROOT) return exchange(call, NONE, folded(call, output, operator));
        return exchange(call, only(root, () -> call.read(given(input).span())), NONE);
    }

    @Override
    public Pending allReduce(@Nullable Items input, Items output, Operator operator) {
        var call = new Call(async);
        return exchange(call, each(call.read(given(input).span())), folded(call, output, operator));
    }

    /** Only its own group's counts are known to a rank, so each gets whole vectors and keeps its block. */
    @Override
    public Pending reduceScatter(@Nullable Items input, Items output, IntUnaryOperator counts, Operator operator) {
        var call = new Call(async);
        Communicator local = bridge.local();
        Items whole = given(input)
                .withCount(IntStream.range(0, local.size())
                        .map(counts)
                        .asLongStream()
                        .sum());
        long skipped = whole.withCount(IntStream.range(0, local.rank())
                        .map(counts)
                        .asLongStream()
                        .sum())
                .bytes();
        return exchange(
                call,
                each(call.read(whole.span())),
                folded(call, output.withCount(counts.applyAsInt(local.rank())), operator, whole.bytes(), skipped));
    }

    @Override
    public Pending scan(@Nullable Items input, Items output, Operator operator, boolean inclusive) {
        throw ErrorClass.COMM.fault("an intercommunicator has no scan");
    }

    private IntFunction<Span> folded(Call call, Items output, Operator operator) {
        return folded(call, output, operator, output.bytes(), 0);
    }

    private IntFunction<Span> folded(Call call, Items output, Operator operator, long vectorBytes, long skipped) {
        Reduction how = Reduction.of(operator, output.layout());
        Span result = output.span();
        List<Span> vectors = Stream.generate(() -> Memory.allocate(vectorBytes))
                .limit(others())
                .toList();
        call.then(() -> {
            vectors.getLast().slice(skipped, result.bytes()).copyTo(result);
            for (int rank = vectors.size() - 2; rank >= 0; rank--)
                how.fold(vectors.get(rank).slice(skipped, result.bytes()), result);
        });
        return vectors::get;
    }

    private Pending exchange(Call call, IntFunction<Span> toRemote, IntFunction<Span> fromRemote) {
        List<Span> outgoing = byRank(toRemote);
        List<Span> incoming = byRank(fromRemote);
        Span in = Span.concat(outgoing);
        Span out = Span.concat(incoming);
        Blocks sent = Blocks.of(outgoing.stream().mapToLong(Span::bytes).toArray());
        Blocks received = Blocks.of(incoming.stream().mapToLong(Span::bytes).toArray());
        return call.run(
                () -> both.allToAll(in, sent, out, received), () -> both.allToAllAsync(in, sent, out, received));
    }

    private List<Span> byRank(IntFunction<Span> ofRemote) {
        Group group = both.group();
        return IntStream.range(0, both.size())
                .map(rank -> group.translate(rank, bridge.remote()))
                .mapToObj(remote -> remote < 0 ? Memory.NOTHING : ofRemote.apply(remote))
                .toList();
    }

    private IntFunction<Span> only(int root, Supplier<Span> data) {
        if (root == dialect.noRank()) return NONE;
        int checked = Collectives.checkRoot(root, others());
        return rank -> rank == checked ? data.get() : Memory.NOTHING;
    }

    private static IntFunction<Span> each(Span data) {
        return _ -> data;
    }

    private IntFunction<Span> blocks(Parts parts, Span all) {
        return parts.cut(all, others())::get;
    }

    private static Items given(@Nullable Items items) {
        if (items == null) throw ErrorClass.ARG.fault("an intercommunicator has no in-place forms");
        return items;
    }

    private int others() {
        return bridge.remote().size();
    }
}
