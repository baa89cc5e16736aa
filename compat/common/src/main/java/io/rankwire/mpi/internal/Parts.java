package io.rankwire.mpi.internal;

import io.rankwire.Blocks;
import io.rankwire.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A buffer with a block for each of some ranks. */
public final class Parts {
    final Items base;
    private final @Nullable IntFunction<Items> blockOf;

    private Parts(Items base, @Nullable IntFunction<Items> blockOf) {
        this.base = base;
        this.blockOf = blockOf;
    }

    /** Blocks like this one, that follow each other. */
    public static Parts even(Items first) {
        return new Parts(first, null);
    }

    /** Displacements count extents. */
    public static Parts varied(Items base, int[] counts, int[] displacements) {
        return new Parts(base, rank -> base.skip(at(displacements, rank)).withCount(at(counts, rank)));
    }

    /** Displacements count bytes. */
    public static Parts typed(Items base, int[] counts, int[] displacements, IntFunction<TypeHandle> types) {
        return new Parts(
                base, rank -> new Items(base.buffer(), at(displacements, rank), at(counts, rank), types.apply(rank)));
    }

    static int at(int @Nullable [] values, int rank) {
        if (values == null || rank >= values.length)
            throw ErrorClass.ARG.fault("there is no count or displacement for rank " + rank);
        return values[rank];
    }

    boolean isEven() {
        return blockOf == null;
    }

    public Items block(int rank) {
        return blockOf == null ? base.skip(rank * base.count()) : blockOf.apply(rank);
    }

    /** The blocks of so many ranks as one span, without what lies between them. */
    Span span(int ranks) {
        if (isEven() || ranks == 0)
            return ranks == 0
                    ? Memory.NOTHING
                    : base.withCount(base.count() * ranks).span();
        Span memory = Memory.of(base.buffer());
        return Span.concat(IntStream.range(0, ranks)
                .mapToObj(this::block)
                .map(items -> items.spanIn(memory))
                .toList());
    }

    /** {@link #span} for a call that fills it. */
    Span target(Call call, int ranks) {
        return isEven() && ranks > 0 ? call.write(base.withCount(base.count() * ranks)) : call.write(span(ranks));
    }

    /** Divides {@link #span}. */
    Blocks blocks(int ranks) {
        return Blocks.of(
                IntStream.range(0, ranks).mapToLong(rank -> block(rank).bytes()).toArray());
    }

    /** Cuts {@link #span}, or a copy of it. */
    List<Span> cut(Span all, int ranks) {
        List<Span> pieces = new ArrayList<>();
        long offset = 0;
        for (int rank = 0; rank < ranks; rank++) {
            pieces.add(all.slice(offset, block(rank).bytes()));
            offset += pieces.getLast().bytes();
        }
        return pieces;
    }
}
