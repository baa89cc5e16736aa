package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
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
    private final @Nullable Mean[] means = new Mean[TYPES];

    /** The reducer for a built-in operator. {@link Operator#AVERAGE} combines as a sum. */
    public Reducer of(Operator operator, ElementType type) {
        int index = operator.ordinal() * TYPES + type.ordinal();
        Reducer reducer = reducers[index];
        if (reducer == null) {
            if (!operator.supports(type)) throw new IllegalArgumentException(operator + " is not defined on " + type);
            Operator combining = operator == Operator.AVERAGE ? Operator.SUM : operator;
            Kernel kernel = Kernels.create(combining.name(), type.name());
            if (type == ElementType.BFLOAT16 && operator.width() == 1) kernel = new Bfloat16Kernel(combining, kernel);
            if (VectorKernel.suits(combining, type))
                kernel = new VectorKernel(combining, type, kernel, VectorApi.OF_JVM, VectorKernel.PAYS_FROM_VALUES);
            reducer = new KernelReducer(kernel, bench(type));
            reducers[index] = reducer;
        }
        return reducer;
    }

    /** A reducer for a user's operation on units of {@code width} elements. It has scratch of its own, so keep it. */
    public Reducer custom(ElementType type, int width, Combiner combiner) {
        return new CustomReducer((long) width * type.bytes(), combiner);
    }

    /** One of a stack of blocks for partial results, in the kind of memory that the kernels work on without a copy. */
    public ArrayRegion partial(ElementType type, int level) {
        return bench(type).partial(level);
    }

    /** What an average needs besides its sum. */
    public Mean mean(ElementType type) {
        Mean mean = means[type.ordinal()];
        if (mean == null) {
            ElementType wide = Widening.wideType(type);
            mean = new Mean(type, bench(type), bench(wide), of(Operator.SUM, wide));
            means[type.ordinal()] = mean;
        }
        return mean;
    }

    /** Leaves the scratch blocks to the collector. */
    @Override
    public void close() {
        Arrays.fill(reducers, null);
        Arrays.fill(benches, null);
        Arrays.fill(means, null);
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
