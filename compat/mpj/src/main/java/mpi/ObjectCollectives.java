package mpi;

import io.rankwire.Blocks;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Span;
import io.rankwire.mpi.internal.Collectives;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Parts;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The collectives on {@link MPI#OBJECT}. A reduction is folded by each rank that needs it. */
record ObjectCollectives(Communicator ranks) {
    private static final byte[] NOTHING = {};

    void bcast(Items data, int root) {
        byte[] bytes = ranks.bcast(isRoot(root) ? ObjectArrays.encode(data) : null, Codec.BYTES, root);
        if (!isRoot(root)) ObjectArrays.decode(bytes, data);
    }

    void gather(Items mine, Parts all, int root) {
        place(gathered(mine, root), all);
    }

    void allGather(Items mine, Parts all) {
        place(gathered(mine), all);
    }

    void scatter(Parts all, Items mine, int root) {
        boolean sends = isRoot(root);
        ObjectArrays.decode(
                exchange(rank -> sends ? ObjectArrays.encode(all.block(rank)) : NOTHING)
                        .get(root),
                mine);
    }

    void allToAll(Parts input, Parts output) {
        place(exchange(rank -> ObjectArrays.encode(input.block(rank))), output);
    }

    void reduce(Items input, Items output, Datatype type, Op op, int root) {
        fold(gathered(input, root), output, type, op);
    }

    /** Combines the items of the first so many ranks. */
    void reduceFirst(int contributors, Items input, Items output, Datatype type, Op op) {
        fold(gathered(input).subList(0, contributors), output, type, op);
    }

    void reduceScatter(Items input, Items output, int[] counts, Datatype type, Op op) {
        IntFunction<Items> block =
                rank -> input.skip(Arrays.stream(counts, 0, rank).sum()).withCount(counts[rank]);
        fold(
                exchange(rank -> ObjectArrays.encode(block.apply(rank))),
                output.withCount(counts[ranks.rank()]),
                type,
                op);
    }

    private static void fold(List<byte[]> vectors, Items output, Datatype type, Op op) {
        User_function function = Op.function(op);
        if (vectors.isEmpty() || output.count() == 0) return;
        Object[] result = ObjectArrays.arrayOf(output);
        int offset = (int) output.offsetBytes();
        ObjectArrays.decode(vectors.getLast(), output);
        for (byte[] vector : vectors.reversed().subList(1, vectors.size())) {
            Object[] left = result.clone();
            ObjectArrays.decode(vector, new Items(left, offset, output.count(), output.type()));
            function.Call(left, offset, result, offset, (int) output.count(), type);
        }
    }

    private List<byte[]> gathered(Items mine) {
        return ranks.allGather(ObjectArrays.encode(mine), Codec.BYTES);
    }

    private List<byte[]> gathered(Items mine, int root) {
        return ranks.gather(ObjectArrays.encode(mine), Codec.BYTES, Collectives.checkRoot(root, ranks.size()));
    }

    private static void place(List<byte[]> blocks, Parts all) {
        for (int rank = 0; rank < blocks.size(); rank++) ObjectArrays.decode(blocks.get(rank), all.block(rank));
    }

    private List<byte[]> exchange(IntFunction<byte[]> toRank) {
        List<byte[]> outgoing =
                IntStream.range(0, ranks.size()).mapToObj(toRank).toList();
        int[] sent = outgoing.stream().mapToInt(bytes -> bytes.length).toArray();
        int[] received = new int[sent.length];
        ranks.allToAll(Span.of(sent), Span.of(received));
        List<byte[]> incoming = Arrays.stream(received).mapToObj(byte[]::new).toList();
        ranks.allToAll(
                Span.ofRows(outgoing.toArray(byte[][]::new)),
                Blocks.of(sent),
                Span.ofRows(incoming.toArray(byte[][]::new)),
                Blocks.of(received));
        return incoming;
    }

    private boolean isRoot(int root) {
        return Collectives.checkRoot(root, ranks.size()) == ranks.rank();
    }
}
