package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One engine's reducers and their scratch blocks, all made on first use. Single-threaded. */
public final class Reducers implements AutoCloseable {
    /** The size of a {@link #partial}. */
    public static final int PARTIAL_BYTES = Workbench.BLOCK_BYTES;

    private static final int TYPES = ElementType.values().length;
    private static final int OPERATORS = Operator.values().length;

    private final @Nullable Reducer[] reducers = new Reducer[OPERATORS * TYPES];
    private final @Nullable Workbench[] benches = new Workbench[TYPES];

    /** The reducer for a built-in operator. {@link Operator#AVERAGE} combines as a sum. */
    public Reducer of(Operator operator, ElementType type) {
        int index = operator.ordinal() * TYPES + type.ordinal();
        Reducer reducer = reducers[index];
        if (reducer == null) {
            if (!operator.supports(type)) throw new IllegalArgumentException(operator + " is not defined on " + type);
            Operator combining = operator == Operator.AVERAGE ? Operator.SUM : operator;
            reducer = new KernelReducer(Kernels.create(combining.name(), type.name()), bench(type));
            if (type == ElementType.BFLOAT16 && operator.width() == 1) {
                Kernel floats = Kernels.create(combining.name(), ElementType.FLOAT.name());
                reducer = new Bfloat16Reducer(reducer, floats, bench(ElementType.INT));
            }
            reducers[index] = reducer;
        }
        return reducer;
    }

    /** A reducer for a user's operation on units of {@code width} elements. It has scratch of its own, so keep it. */
    public Reducer custom(ElementType type, int width, Combiner combiner) {
        return new CustomReducer((long) width * type.bytes(), combiner);
    }

    /** One of a stack of blocks for partial results, in the kind of memory that the kernels work on without a copy. */
    public Region partial(ElementType type, int level) {
        return bench(type).partial(level);
    }

    /** Divides each element in place, which turns a sum into an average. */
    public void divide(ElementType type, Region region, long offset, long bytes, int divisor) {
        Workbench bench = bench(type);
        int shift = bench.carrier.shift;
        Object array = bench.array(region, offset);
        if (array != null) {
            Division.divide(type, array, (int) (offset >>> shift), (int) ((offset + bytes) >>> shift), divisor);
            return;
        }
        ArrayRegion block = bench.first();
        for (long done = 0; done < bytes; done += Workbench.BLOCK_BYTES) {
            int length = (int) Math.min(Workbench.BLOCK_BYTES, bytes - done);
            bench.copy(region, offset + done, block, 0, length);
            Division.divide(type, block.array(), 0, length >> shift, divisor);
            bench.copy(block, 0, region, offset + done, length);
        }
    }

    /** Leaves the scratch blocks to the collector. */
    @Override
    public void close() {
        Arrays.fill(reducers, null);
        Arrays.fill(benches, null);
    }

    private Workbench bench(ElementType type) {
        Workbench bench = benches[type.ordinal()];
        if (bench == null) {
            bench = new Workbench(Carrier.of(type));
            benches[type.ordinal()] = bench;
        }
        return bench;
    }
}
