package io.rankwire.internal.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.ElementType;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** It waits for the JVM's compiler, which other tests would keep busy. */
@Isolated
@Timeout(90)
class VectorKernelTest {
    private static final VectorApi VECTORS = new VectorApi();

    /** Zeros, the least and greatest numbers, infinities and NaNs of both types. */
    private static final int[] EDGES = {0, 1, 0x3f80, 0x7bff, 0x7c00, 0x7c01, 0x7f7f, 0x7f80, 0x7f81, 0x7fff};

    @BeforeAll
    @Timeout(90)
    static void aKernelAsksForTheLoopsOnceTheyPay() throws InterruptedException {
        Kernel kernel = kernel(Operator.SUM, ElementType.BFLOAT16, VECTORS);
        short[] values = new short[1000];
        kernel.aligned(values, values, values, 0, values.length);
        while (!VECTORS.isReady()) Thread.sleep(10);
    }

    /** Every value against every edge and against random ones, from an odd index to an odd end. */
    @ParameterizedTest
    @CsvSource({"BFLOAT16, SUM", "BFLOAT16, PRODUCT", "BFLOAT16, MIN", "BFLOAT16, MAX", "FLOAT16, MIN", "FLOAT16, MAX"})
    void givesWhatFloatArithmeticDoes(ElementType type, Operator operator) {
        Kernel kernel = kernel(operator, type, VECTORS);
        var random = new Random(1);
        int end = (1 << 16) + 6;
        for (int round = 0; round < 2 * EDGES.length + 8; round++) {
            short[] left = new short[end + 40];
            short[] right = new short[left.length];
            float[] expected = new float[left.length];
            for (int i = 0; i < left.length; i++) {
                left[i] = (short) (i * 40_503);
                int near = left[i] + random.nextInt(-1200, 1200) + (random.nextInt(2) << 15);
                right[i] = (short) (round < 2 * EDGES.length ? EDGES[round / 2] | (round % 2 << 15) : near);
                float own = value(type, left[i]);
                expected[i] = i < 3 || i >= end ? own : reference(operator, own, value(type, right[i]));
            }
            kernel.aligned(left, left, right, 3, end);
            float[] actual = new float[left.length];
            for (int i = 0; i < left.length; i++) actual[i] = value(type, left[i]);
            assertThat(Arrays.mismatch(actual, expected)).as("round %d", round).isEqualTo(-1);
        }
    }

    @Test
    void operandsAreStagedOnlyForLoopsThatAreReady() {
        assertThat(kernel(Operator.SUM, ElementType.BFLOAT16, new VectorApi()).isQuickAnywhere())
                .isTrue();
        assertThat(kernel(Operator.SUM, ElementType.BFLOAT16, VECTORS).isQuickAnywhere())
                .isFalse();
    }

    private static Kernel kernel(Operator operator, ElementType type, VectorApi vectors) {
        Kernel plain = Kernels.create(operator.name(), type.name());
        if (type == ElementType.BFLOAT16) plain = new Bfloat16Kernel(operator, plain);
        return new VectorKernel(operator, type, plain, vectors, 1000);
    }

    private static float value(ElementType type, short bits) {
        return type == ElementType.FLOAT16 ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << 16);
    }

    private static float reference(Operator operator, float a, float b) {
        return switch (operator) {
            case SUM -> (float) ReducersTest.nearestBfloat16(a + b);
            case PRODUCT -> (float) ReducersTest.nearestBfloat16(a * b);
            case MIN -> Math.min(a, b);
            default -> Math.max(a, b);
        };
    }
}
