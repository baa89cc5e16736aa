package io.rankwire.bench.micro;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.reduce.Operator;
import io.rankwire.internal.reduce.Reducer;
import io.rankwire.internal.reduce.Reducers;
import java.lang.foreign.Arena;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A reduction of a user's data with a piece in a transport's buffer, beside a plain copy of that piece. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 7, time = 1) // 16-bit floats get their quickest loops late.
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init")
public class Kernels {
    @Param({"FLOAT", "DOUBLE", "INT", "SHORT", "BYTE", "FLOAT16", "BFLOAT16"})
    public ElementType type;

    @Param({"SUM", "MAX"})
    public Operator operator;

    @Param({"8", "32768"})
    public int bytes;

    @Param({"true", "false"})
    public boolean heap;

    private Reducer reducer;
    private Region input;
    private Region output;
    private Region incoming;

    @Setup
    public void allocate() {
        reducer = new Reducers().of(operator, type);
        incoming = nativeRegion();
        input = heap ? heapRegion() : nativeRegion();
        output = heap ? heapRegion() : nativeRegion();
    }

    @Benchmark
    public void reduce() {
        reducer.combine(output, 0, input, 0, incoming, 0, bytes);
    }

    @Benchmark
    public void copy() {
        output.copyFrom(0, incoming.address(), bytes);
    }

    private Region nativeRegion() {
        return new SegmentRegion(Arena.ofAuto().allocate(bytes, 64));
    }

    private Region heapRegion() {
        int count = bytes / type.bytes();
        Object array = switch (type) {
            case BYTE, BOOLEAN -> new byte[count];
            case SHORT, FLOAT16, BFLOAT16 -> new short[count];
            case CHAR -> new char[count];
            case INT -> new int[count];
            case LONG -> new long[count];
            case FLOAT -> new float[count];
            case DOUBLE -> new double[count];
        };
        return new ArrayRegion(array, type.bytes());
    }
}
