package io.rankwire.bench;

import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Span;
import java.util.Locale;

/** Where a benchmark's data lies. */
public enum Memory {
    HEAP,
    NATIVE;

    public Span allocate(Job job, DataType type, long count) {
        if (this == NATIVE) return job.allocate(type, count);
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
