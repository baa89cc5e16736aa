package io.rankwire.mpi.internal;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Span;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collectives of an intracommunicator, each of which is one of Rankwire's, or two for {@link SpareRoom}. */
record WithinGroup(Communicator ranks, boolean async) implements Collectives {
    @Override
    public Pending barrier() {
        return new Call(async).run(ranks::barrier, ranks::barrierAsync);
    }

    @Override
    public Pending bcast(Items data, int root) {
        var call = new Call(async);
        Span span = isRoot(root) ? call.read(data.span()) : call.write(data);
        return call.run(() -> SpareRoom.bcast(ranks, span, root), () -> ranks.bcastAsync(span, root));
    }

    @Override
    public Pending gather(@Nullable Items mine, Parts all, int root) {
        var call = new Call(async);
        Span whole = isRoot(root) ? all.target(call, ranks.size()) : null;
        Span own = whole == null
                ? call.read(offRoot(mine).span())
                : mine == null ? ownBlock(whole, all) : call.read(mine, all.base);
        if (all.isEven())
            return call.run(() -> ranks.gather(own, whole, root), () -> ranks.gatherAsync(own, whole, root));
        Blocks blocks = whole == null ? null : all.blocks(ranks.size());
        return call.run(
                () -> SpareRoom.gather(ranks, own, whole, blocks, root),
                () -> ranks.gatherAsync(own, whole, blocks, root));
    }

    @Override
    public Pending scatter(Parts all, @Nullable Items mine, int root) {
        var call = new Call(async);
        Span whole = isRoot(root) ? call.read(all.span(ranks.size())) : null;
        Span own;
        if (whole == null) own = call.write(offRoot(mine));
        else if (mine == null) own = Memory.allocate(all.block(root).bytes()); // The whole may be read-only.
        else own = Call.isShared(all.base, mine) ? call.writeLater(mine.span()) : call.write(mine);
        if (all.isEven())
            return call.run(() -> ranks.scatter(whole, own, root), () -> ranks.scatterAsync(whole, own, root));
        Blocks blocks = whole == null ? null : all.blocks(ranks.size());
        return call.run(
                () -> SpareRoom.scatter(ranks, whole, blocks, own, root),
                () -> ranks.scatterAsync(whole, blocks, own, root));
    }

    @Override
    public Pending allGather(@Nullable Items mine, Parts all) {
        var call = new Call(async);
        Span whole = all.target(call, ranks.size());
        Span own = mine == null ? ownBlock(whole, all) : call.read(mine, all.base);
        if (all.isEven()) return call.run(() -> ranks.allGather(own, whole), () -> ranks.allGatherAsync(own, whole));
        Blocks blocks = all.blocks(ranks.size());
        return call.run(() -> ranks.allGather(own, whole, blocks), () -> ranks.allGatherAsync(own, whole, blocks));
    }

    @Override
    public Pending allToAll(Parts input, Parts output) {
        var call = new Call(async);
        Span in = call.read(input.span(ranks.size()), input.base, output.base);
        Span out = output.target(call, ranks.size());
        if (input.isEven()) return call.run(() -> ranks.allToAll(in, out), () -> ranks.allToAllAsync(in, out));
        Blocks sent = input.blocks(ranks.size());
        Blocks received = output.blocks(ranks.size());
        return call.run(
                () -> ranks.allToAll(in, sent, out, received), () -> ranks.allToAllAsync(in, sent, out, received));
    }

    @Override
    public Pending reduce(@Nullable Items input, Items output, Operator operator, int root) {
        var call = new Call(async);
        Reduction how = Reduction.of(operator, output.layout());
        Span out = isRoot(root) ? call.write(output).as(how.element()) : null;
        Span in = out == null
                ? call.read((input == null ? output : input).span()).as(how.element())
                : operand(call, input, output, out);
        return call.run(() -> ranks.reduce(in, out, how.op(), root), () -> ranks.reduceAsync(in, out, how.op(), root));
    }

    @Override
    public Pending allReduce(@Nullable Items input, Items output, Operator operator) {
        var call = new Call(async);
        Reduction how = Reduction.of(operator, output.layout());
        Span out = call.write(output).as(how.element());
        Span in = operand(call, input, output, out);
        return call.run(() -> ranks.allReduce(in, out, how.op()), () -> ranks.allReduceAsync(in, out, how.op()));
    }

    @Override
    public Pending reduceScatter(@Nullable Items input, Items output, IntUnaryOperator counts, Operator operator) {
        var call = new Call(async);
        Items result = output.withCount(counts.applyAsInt(ranks.rank()));
        Reduction how = Reduction.of(operator, result.layout());
        Items source = input == null ? output : input;
        Span in = call.read(source.withCount(IntStream.range(0, ranks.size())
                                .map(counts)
                                .asLongStream()
                                .sum())
                        .span())
                .as(how.element());
        Span out =
                (Call.isShared(source, output) ? call.writeLater(result.span()) : call.write(result)).as(how.element());
        Blocks blocks = Blocks.of(IntStream.range(0, ranks.size())
                .mapToLong(rank -> output.withCount(counts.applyAsInt(rank)).bytes()
                        / how.element().bytes())
                .toArray());
        return call.run(
                () -> ranks.reduceScatter(in, blocks, out, how.op()),
                () -> ranks.reduceScatterAsync(in, blocks, out, how.op()));
    }

    @Override
    public Pending scan(@Nullable Items input, Items output, Operator operator, boolean inclusive) {
        var call = new Call(async);
        Reduction how = Reduction.of(operator, output.layout());
        boolean noResult = !inclusive && ranks.rank() == 0;
        Span out = (noResult ? Memory.allocate(output.bytes()) : call.write(output)).as(how.element());
        Span in = operand(call, noResult && input == null ? output : input, output, out);
        return inclusive
                ? call.run(() -> ranks.scan(in, out, how.op()), () -> ranks.scanAsync(in, out, how.op()))
                : call.run(
                        () -> ranks.exclusiveScan(in, out, how.op()),
                        () -> ranks.exclusiveScanAsync(in, out, how.op()));
    }

    private static Span operand(Call call, @Nullable Items input, Items output, Span result) {
        return input == null ? result : call.read(input, output).as(result.type());
    }

    private Span ownBlock(Span whole, Parts all) {
        Blocks blocks = all.blocks(ranks.size());
        return whole.slice(blocks.offset(ranks.rank()), blocks.count(ranks.rank()));
    }

    private static Items offRoot(@Nullable Items mine) {
        if (mine == null) throw ErrorClass.ARG.fault("only the root may call this in-place form");
        return mine;
    }

    private boolean isRoot(int root) {
        return Collectives.checkRoot(root, ranks.size()) == ranks.rank();
    }
}
