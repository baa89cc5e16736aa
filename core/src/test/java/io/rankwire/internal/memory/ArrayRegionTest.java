package io.rankwire.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArrayRegionTest {
    private static final int BYTES = 40;

    static List<ArrayRegion> regions() {
        return List.of(
                new ArrayRegion(new byte[BYTES], 1),
                new ArrayRegion(new short[BYTES / 2], 2),
                new ArrayRegion(new char[BYTES / 2], 2),
                new ArrayRegion(new int[BYTES / 4], 4),
                new ArrayRegion(new float[BYTES / 4], 4),
                new ArrayRegion(new long[BYTES / 8], 8),
                new ArrayRegion(new double[BYTES / 8], 8));
    }

    @ParameterizedTest
    @MethodSource("regions")
    void everyRangeIsCopiedBothWaysAndNothingBesideIt(ArrayRegion region) {
        byte[] pattern = new byte[BYTES];
        new SplittableRandom(1).nextBytes(pattern);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment source = arena.allocateFrom(JAVA_BYTE, pattern);
            MemorySegment target = arena.allocate(BYTES);
            for (int from = 0; from <= BYTES; from++) {
                for (int to = from; to <= BYTES; to++) {
                    byte[] expected = new byte[BYTES];
                    System.arraycopy(pattern, from, expected, from, to - from);

                    region.segment().fill((byte) 0);
                    region.copyFrom(from, source.address() + from, to - from);
                    assertThat(region.segment().toArray(JAVA_BYTE)).isEqualTo(expected);

                    region.segment().copyFrom(source);
                    region.copyTo(from, target.fill((byte) 0).address() + from, to - from);
                    assertThat(target.toArray(JAVA_BYTE)).isEqualTo(expected);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("regions")
    void aRangeOutsideTheArrayIsRefused(ArrayRegion region) {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(2 * BYTES).address();
            for (long[] range : new long[][] {{-8, 8}, {BYTES, 8}, {8, BYTES}, {0, BYTES + 1}, {8, -8}}) {
                assertThatIndexOutOfBoundsException()
                        .as(Arrays.toString(range))
                        .isThrownBy(() -> region.copyFrom(range[0], address, range[1]));
                assertThatIndexOutOfBoundsException().isThrownBy(() -> region.copyTo(range[0], address, range[1]));
            }
        }
    }
}
