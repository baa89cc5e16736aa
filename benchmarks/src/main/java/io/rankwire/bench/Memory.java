package io.rankwire.bench;

import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Span;
import io.rankwire.cuda.Gpu;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where a benchmark's data lies. */
public enum Memory {
    HEAP,
    NATIVE,
    CUDA;

    /** The kinds that need no GPU. */
    @SuppressWarnings("ImmutableEnumChecker")
    public static final List<Memory> ON_HOST = List.of(HEAP, NATIVE);

    /** Each rank's, which stays open. */
    private static final Map<Job, Gpu> GPUS = new ConcurrentHashMap<>();

    /** For a span of {@link #allocate}. The garbage collector frees all but a GPU's. */
    public void free(Job job, Span span) {
        if (this == CUDA) GPUS.computeIfAbsent(job, Gpu::open).free(span);
    }

    public Span allocate(Job job, DataType type, long count) {
        if (this == NATIVE) return job.allocate(type, count);
        if (this == CUDA) return GPUS.computeIfAbsent(job, Gpu::open).allocate(type, count);
        int length = Math.toIntExact(count);
        if (type.equals(DataType.FLOAT)) return Span.of(new float[length]);
        if (type.equals(DataType.DOUBLE)) return Span.of(new double[length]);
        return switch (type.bytes()) {
            case 1 -> Span.of(new byte[length]);
            case 2 -> Span.of(new short[length]).as(type);
            case 4 -> Span.of(new int[length]);
            default -> Span.of(new long[length]);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
