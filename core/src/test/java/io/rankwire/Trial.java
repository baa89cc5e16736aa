package io.rankwire;

import io.rankwire.internal.collective.plan.schedule.Collective;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One random collective call: the data of all ranks, each rank's call, and the result that it must get. */
final class Trial {
    private static final int[] AWKWARD = {
        0, 1, 2, 3, 5, 15, 16, 17, 63, 123, 124, 125, 249, 1023, 1025, 4099, 16_385, 70_001
    };

    private final Collective collective;
    private final long seed;
    private final int size;
    private final ReferenceOp op;
    private final int root;
    private final boolean uneven;
    private final boolean symmetric;

    /** What rank i sends to rank j. Only allToAll has more than one row. */
    private final long[][] counts;

    /** Each rank's input, with its blocks packed. */
    private final double[][] inputs;

    private final double[] reduced;

    Trial(Collective collective, int size, long seed, List<ReferenceOp> ops) {
        this.collective = collective;
        this.seed = seed;
        this.size = size;
        var random = new Random(seed);
        op = ops.get(random.nextInt(ops.size()));
        root = random.nextInt(size);
        boolean blocks = switch (collective) {
            case GATHER, SCATTER, ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL -> true;
            default -> false;
        };
        uneven = blocks && random.nextBoolean();
        symmetric = !uneven || random.nextBoolean();
        int units = AWKWARD[random.nextInt(AWKWARD.length)] / (blocks && random.nextInt(4) > 0 ? size : 1);
        if (blocks) units = Math.min(units, 400_000 / size / size);
        counts = new long[size][size];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                long own =
                        (long) op.width() * (!uneven ? units : random.nextInt(4) == 0 ? 0 : random.nextInt(units + 2));
                counts[i][j] = collective != Collective.ALL_TO_ALL
                        ? (i == 0 ? own : counts[0][j])
                        : symmetric && j < i ? counts[j][i] : own;
            }
        }
        inputs = new double[size][];
        for (int rank = 0; rank < size; rank++) {
            boolean whole = blocks && collective != Collective.GATHER && collective != Collective.ALL_GATHER;
            inputs[rank] = new double[(int) (whole ? Arrays.stream(counts[rank]).sum() : counts[0][rank])];
            for (int i = 0; i < inputs[rank].length; i++) inputs[rank][i] = op.draw(random);
        }
        boolean reduces = collective == Collective.REDUCE
                || collective == Collective.ALL_REDUCE
                || collective == Collective.REDUCE_SCATTER;
        reduced = reduces ? op.reduce(inputs, size) : null;
    }

    /** Makes this rank's call, blocking or not, in place or not, in memory of its own choice. */
    void run(Communicator comm) {
        try (Arena arena = Arena.ofConfined()) {
            new Part(comm, new Random(seed + 31L * comm.rank() + 1), arena).run();
        }
    }

    @Override
    public String toString() {
        return collective + " on " + size + " ranks, " + op + ", count " + counts[0][0] + (uneven ? ", uneven" : "")
                + ", seed " + seed;
    }

    private double[] block(double[] packed, long[] lengths, int index) {
        int from = (int) Arrays.stream(lengths, 0, index).sum();
        return Arrays.copyOfRange(packed, from, from + (int) lengths[index]);
    }

    private final class Part {
        final Communicator comm;
        final int rank;
        final Random random;
        final Arena arena;
        final boolean inPlace;
        final String what;

        Part(Communicator comm, Random random, Arena arena) {
            this.comm = comm;
            this.rank = comm.rank();
            this.random = random;
            this.arena = arena;
            this.inPlace = random.nextInt(3) == 0;
            this.what = Trial.this + ", rank " + rank + (inPlace ? " in place" : "");
        }

        void run() {
            switch (collective) {
                case BARRIER -> call(comm::barrier, comm::barrierAsync);
                case BCAST -> {
                    Values data = values(inputs[rank]);
                    call(() -> comm.bcast(data.span, root), () -> comm.bcastAsync(data.span, root));
                    data.expect(inputs[root], what);
                }
                case REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> vectors();
                case GATHER, ALL_GATHER -> gather();
                case SCATTER, REDUCE_SCATTER -> scatter();
                case ALL_TO_ALL -> allToAll();
            }
        }

        void vectors() {
            Values input = values(inputs[rank]);
            double[] before = inPlace ? inputs[rank] : new double[inputs[rank].length];
            Values output = inPlace ? input : values(before);
            Span in = input.span;
            Span out = output.span;
            Op o = op.op();
            switch (collective) {
                case REDUCE ->
                    call(
                            () -> comm.reduce(in, out, o, root),
                            () -> comm.reduceAsync(in, rank == root ? out : null, o, root));
                case ALL_REDUCE -> call(() -> comm.allReduce(in, out, o), () -> comm.allReduceAsync(in, out, o));
                case SCAN -> call(() -> comm.scan(in, out, o), () -> comm.scanAsync(in, out, o));
                default -> call(() -> comm.exclusiveScan(in, out, o), () -> comm.exclusiveScanAsync(in, out, o));
            }
            output.expect(
                    switch (collective) {
                        case REDUCE -> rank == root ? reduced : before;
                        case ALL_REDUCE -> reduced;
                        case SCAN -> op.reduce(inputs, rank + 1);
                        default -> rank == 0 ? before : op.reduce(inputs, rank);
                    },
                    what);
            if (!inPlace) input.expect(inputs[rank], what + ", input");
        }

        void gather() {
            Blocks blocks = layout(counts[0]);
            double[] before = spread(blocks, i -> inPlace && i == rank ? inputs[i] : new double[0]);
            Values all = values(before);
            Span mine = inPlace ? slice(all, blocks) : values(inputs[rank]).span;
            if (collective == Collective.ALL_GATHER && uneven)
                call(() -> comm.allGather(mine, all.span, blocks), () -> comm.allGatherAsync(mine, all.span, blocks));
            else if (collective == Collective.ALL_GATHER)
                call(() -> comm.allGather(mine, all.span), () -> comm.allGatherAsync(mine, all.span));
            else if (uneven)
                call(
                        () -> comm.gather(mine, all.span, blocks, root),
                        () -> comm.gatherAsync(mine, all.span, rank == root ? blocks : null, root));
            else call(() -> comm.gather(mine, all.span, root), () -> comm.gatherAsync(mine, all.span, root));
            all.expect(
                    collective == Collective.ALL_GATHER || rank == root ? spread(blocks, i -> inputs[i]) : before,
                    what);
        }

        void scatter() {
            Blocks blocks = layout(counts[0]);
            Values all = values(spread(blocks, i -> block(inputs[rank], counts[0], i)));
            Values separate = values(new double[(int) counts[0][rank]]);
            Span mine = inPlace ? slice(all, blocks) : separate.span;
            Op o = op.op();
            if (collective == Collective.SCATTER && uneven)
                call(
                        () -> comm.scatter(all.span, blocks, mine, root),
                        () -> comm.scatterAsync(all.span, blocks, mine, root));
            else if (collective == Collective.SCATTER)
                call(() -> comm.scatter(all.span, mine, root), () -> comm.scatterAsync(all.span, mine, root));
            else if (uneven)
                call(
                        () -> comm.reduceScatter(all.span, blocks, mine, o),
                        () -> comm.reduceScatterAsync(all.span, blocks, mine, o));
            else call(() -> comm.reduceScatter(all.span, mine, o), () -> comm.reduceScatterAsync(all.span, mine, o));
            double[] result = block(collective == Collective.SCATTER ? inputs[root] : reduced, counts[0], rank);
            if (!inPlace) separate.expect(result, what);
            all.expect(
                    spread(blocks, i -> inPlace && i == rank ? result : block(inputs[rank], counts[0], i)),
                    what + ", all blocks");
        }

        void allToAll() {
            boolean same = inPlace && symmetric;
            Blocks sent = layout(counts[rank]);
            Blocks received = same
                    ? sent
                    : layout(Arrays.stream(counts).mapToLong(row -> row[rank]).toArray());
            Values input = values(spread(sent, i -> block(inputs[rank], counts[rank], i)));
            Values output = same ? input : values(new double[(int) received.extent()]);
            if (uneven)
                call(
                        () -> comm.allToAll(input.span, sent, output.span, received),
                        () -> comm.allToAllAsync(input.span, sent, output.span, received));
            else call(() -> comm.allToAll(input.span, output.span), () -> comm.allToAllAsync(input.span, output.span));
            output.expect(spread(received, i -> block(inputs[i], counts[i], rank)), what);
        }

        void call(Runnable blocking, Supplier<Request> asynchronous) {
            if (random.nextBoolean()) blocking.run();
            else asynchronous.get().await();
        }

        /** Packed, or if the counts are uneven perhaps shuffled and with gaps. */
        Blocks layout(long[] lengths) {
            if (!uneven || random.nextBoolean()) return Blocks.of(lengths);
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, size).boxed().toList());
            Collections.shuffle(order, random);
            long[] offsets = new long[size];
            long end = 0;
            for (int index : order) {
                if (lengths[index] == 0) continue;
                offsets[index] = end + (long) op.width() * random.nextInt(3);
                end = offsets[index] + lengths[index];
            }
            return Blocks.at(offsets, lengths);
        }

        double[] spread(Blocks blocks, IntFunction<double[]> contents) {
            double[] all = new double[(int) blocks.extent()];
            for (int i = 0; i < size; i++) {
                double[] block = contents.apply(i);
                System.arraycopy(block, 0, all, (int) blocks.offset(i), block.length);
            }
            return all;
        }

        Span slice(Values all, Blocks blocks) {
            return all.span.slice(blocks.offset(rank), blocks.count(rank));
        }

        Values values(double[] contents) {
            var values = new Values(op.type(), contents.length, random, arena);
            values.load(contents);
            return values;
        }
    }
}
