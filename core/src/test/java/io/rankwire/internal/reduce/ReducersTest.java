package io.rankwire.internal.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.BooleanRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReducersTest {
    private final Reducers reducers = new Reducers();
    private final Arena arena = Arena.ofAuto();
    private final Random random = new Random(1);

    private record Operand(Region region, long offset) {}

    /** Every operator against exact arithmetic on small values, in every mix of memory, aliasing and length. */
    @ParameterizedTest
    @EnumSource
    void matchesTheReference(ElementType type) {
        for (Operator operator : Operator.values()) {
            if (!operator.supports(type)) continue;
            for (int trial = 0; trial < 150; trial++) {
                int units = trial % 15 == 0 ? 9000 / type.bytes() : random.nextInt(40);
                double[] left = values(type, units * operator.width());
                double[] right = values(type, left.length);
                Operand a = operand(type, encode(type, left));
                Operand b = operand(type, encode(type, right));
                int bytes = left.length * type.bytes();
                Operand out = trial % 4 == 0 ? a : trial % 4 == 1 ? b : operand(type, new byte[bytes]);
                reducers.of(operator, type)
                        .combine(out.region, out.offset, a.region, a.offset, b.region, b.offset, bytes);
                String what = operator + " trial " + trial;
                assertThat(read(out, bytes)).as(what).isEqualTo(encode(type, reference(operator, left, right)));
                assertThat(read(new Operand(out.region, out.offset + bytes), 8))
                        .as(what)
                        .containsOnly(0);
                if (!out.equals(a)) assertThat(read(a, bytes)).as(what).isEqualTo(encode(type, left));
                if (!out.equals(b)) assertThat(read(b, bytes)).as(what).isEqualTo(encode(type, right));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BOOLEAN")
    void averagesInAnyMemory(ElementType type) {
        Mean mean = reducers.mean(type);
        for (int trial = 0; trial < 12; trial++) {
            double[] quotients = values(type, trial % 2 == 0 ? 5 : 9000);
            double[] sums = quotients.clone();
            for (int i = 0; i < sums.length; i++) sums[i] *= 3;
            Operand operand = operand(type, encode(type, sums));
            Operand wide = operand(mean.wideType(), new byte[sums.length * mean.wideBytes()]);
            mean.widen(operand.region, operand.offset, wide.region, wide.offset, sums.length);
            mean.narrow(wide.region, wide.offset, operand.region, operand.offset, sums.length, 3);
            assertThat(read(operand, sums.length * type.bytes())).isEqualTo(encode(type, quotients));
            if (!mean.hasPlainWay()) continue;
            operand = operand(type, encode(type, sums));
            assertThat(mean.leavesHeadroom(operand.region, operand.offset, sums.length))
                    .isTrue();
            mean.divide(operand.region, operand.offset, sums.length, 3);
            assertThat(read(operand, sums.length * type.bytes())).isEqualTo(encode(type, quotients));
        }
    }

    /** Doubling a sum 16 times gives that of 65,536 ranks with one value, here each type's lowest and highest. */
    @ParameterizedTest
    @CsvSource({"SHORT, -32768, 32767", "CHAR, 0, 65535", "BFLOAT16, -0x1.fep127, 0x1.fep127"})
    void theNarrowTypesHaveRoomForTheirMostRanks(ElementType type, double lowest, double highest) {
        Mean mean = reducers.mean(type);
        byte[] limits = encode(type, new double[] {lowest, highest});
        Operand values = operand(type, limits);
        Region sums = reducers.partial(mean.wideType(), 0);
        mean.widen(values.region, values.offset, sums, 0, 2);
        for (int ranks = 1; ranks < mean.maxRanks(); ranks *= 2)
            mean.wideSum().combine(sums, 0, sums, 0, sums, 0, 2L * mean.wideBytes());
        mean.narrow(sums, 0, values.region, values.offset, 2, 65_536);
        assertThat(read(values, limits.length)).isEqualTo(limits);
    }

    @Test
    void halfPrecisionRoundsToNearestEven() {
        assertThat(combined(Operator.SUM, ElementType.BFLOAT16, new double[] {256, 258}, new double[] {1, 1}))
                .isEqualTo(encode(ElementType.BFLOAT16, new double[] {256, 260}));
        assertThat(combined(Operator.SUM, ElementType.FLOAT16, new double[] {2048, 2050}, new double[] {1, 1}))
                .isEqualTo(encode(ElementType.FLOAT16, new double[] {2048, 2052}));
    }

    @Test
    void bfloat16GivesTheSameBitsInBulkAndOneByOne() {
        short[] left = new short[5001];
        short[] right = new short[left.length];
        for (int i = 0; i < left.length; i++) {
            left[i] = Bfloat16.round((float) random.nextGaussian());
            right[i] = Bfloat16.round((float) random.nextGaussian());
        }
        short[] expected = new short[left.length];
        for (int i = 0; i < left.length; i++)
            expected[i] = Bfloat16.round(Bfloat16.toFloat(left[i]) + Bfloat16.toFloat(right[i]));
        var both = new ArrayRegion(left, 2);
        reducers.of(Operator.SUM, ElementType.BFLOAT16)
                .combine(both, 0, both, 0, new ArrayRegion(right, 2), 0, 2L * left.length);
        assertThat(left).isEqualTo(expected);
    }

    /** Every pair of bytes, and every short against random ones, from an index that starts no word. */
    @ParameterizedTest
    @EnumSource(names = {"BYTE", "SHORT", "CHAR", "BFLOAT16"})
    void lanesOfOneWordDoNotDisturbEachOther(ElementType type) {
        int count = (1 << 16) + 3;
        int size = type.bytes();
        var left = ByteBuffer.allocate((count + 1) * size).order(ByteOrder.nativeOrder());
        var right = ByteBuffer.allocate(left.capacity()).order(ByteOrder.nativeOrder());
        double[] a = new double[count];
        double[] b = new double[count];
        for (int i = 0; i < count; i++) {
            // An odd factor visits every value, and makes neighbours differ.
            int x = i * 40_503;
            int y = size == 1 ? x >> 8 : i % 7 == 0 ? 0 : i % 7 == 1 ? -x : random.nextInt();
            a[i] = put(type, left, i + 1, x);
            b[i] = put(type, right, i + 1, y);
        }
        for (Operator operator : Operator.values()) {
            if (!operator.supports(type) || operator.width() > 1) continue;
            Region out = array(type, left);
            reducers.of(operator, type).combine(out, size, out, size, array(type, right), size, (long) count * size);
            var got =
                    ByteBuffer.wrap(read(new Operand(out, size), count * size)).order(ByteOrder.nativeOrder());
            double[] exact = reference(operator, a, b);
            double[] expected = new double[count];
            double[] actual = new double[count];
            for (int i = 0; i < count; i++) {
                actual[i] = value(type, size == 1 ? got.get(i) : got.getShort(i * size));
                expected[i] = type == ElementType.BFLOAT16 ? nearestBfloat16(exact[i]) : value(type, (long) exact[i]);
            }
            assertThat(Arrays.mismatch(actual, expected)).as("%s", operator).isEqualTo(-1);
        }
    }

    private static double put(ElementType type, ByteBuffer values, int index, int bits) {
        if (type.bytes() == 1) values.put(index, (byte) bits);
        else values.putShort(2 * index, (short) bits);
        return value(type, bits);
    }

    private static double value(ElementType type, long bits) {
        return switch (type) {
            case BYTE -> (byte) bits;
            case SHORT -> (short) bits;
            case CHAR -> (char) bits;
            default -> Float.intBitsToFloat((int) bits << 16);
        };
    }

    /** IEEE 754's rounding to 8 bits of precision, with a float's range. */
    static double nearestBfloat16(double exact) {
        double unit = Math.scalb(1.0, Math.max(Math.getExponent(exact), Float.MIN_EXPONENT) - 7);
        return Double.isFinite(exact) ? (float) (Math.rint(exact / unit) * unit) : exact;
    }

    private Region array(ElementType type, ByteBuffer content) {
        var region = new ArrayRegion(Carrier.of(type).newArray(content.capacity()), type.bytes());
        region.copyFrom(
                0,
                arena.allocate(content.capacity())
                        .copyFrom(MemorySegment.ofBuffer(content))
                        .address(),
                content.capacity());
        return region;
    }

    @Test
    void specialValues() {
        double nan = Double.NaN;
        assertThat(combined(Operator.MIN, ElementType.FLOAT, new double[] {0.0, 1}, new double[] {-0.0, nan}))
                .isEqualTo(encode(ElementType.FLOAT, new double[] {-0.0, nan}));
        assertThat(combined(Operator.MINLOC, ElementType.DOUBLE, new double[] {1, 0}, new double[] {nan, 7}))
                .isEqualTo(encode(ElementType.DOUBLE, new double[] {nan, 7}));
        assertThat(combined(Operator.MAX, ElementType.CHAR, new double[] {65535}, new double[] {1}))
                .isEqualTo(encode(ElementType.CHAR, new double[] {65535}));
        assertThatIllegalArgumentException().isThrownBy(() -> reducers.of(Operator.BIT_OR, ElementType.FLOAT));
    }

    @Test
    void aCustomOperationSeesWholeUnitsInOrder() {
        int width = 3;
        Reducer reducer = reducers.custom(ElementType.INT, width, (left, right) -> {
            assertThat(left.byteSize() % (width * 4L)).isZero();
            for (long i = 0; i < left.byteSize() / 4; i++) {
                right.setAtIndex(JAVA_INT, i, 10 * left.getAtIndex(JAVA_INT, i) + right.getAtIndex(JAVA_INT, i));
            }
        });
        int[] left = random.ints(width * 2000L, 0, 9).toArray();
        int[] right = random.ints(left.length, 0, 9).toArray();
        int[] expected = new int[left.length];
        for (int i = 0; i < left.length; i++) expected[i] = 10 * left[i] + right[i];
        var both = new ArrayRegion(left, 4);
        reducer.combine(both, 0, both, 0, new ArrayRegion(right, 4), 0, 4L * left.length);
        assertThat(left).isEqualTo(expected);
    }

    private byte[] combined(Operator operator, ElementType type, double[] left, double[] right) {
        Operand a = operand(type, encode(type, left));
        Operand b = operand(type, encode(type, right));
        int bytes = left.length * type.bytes();
        reducers.of(operator, type).combine(a.region, a.offset, a.region, a.offset, b.region, b.offset, bytes);
        return read(a, bytes);
    }

    private static double[] reference(Operator operator, double[] left, double[] right) {
        double[] result = new double[left.length];
        for (int i = 0; i < left.length; i++) {
            double a = left[i];
            double b = right[i];
            int pair = i & ~1;
            result[i] = switch (operator) {
                case SUM, AVERAGE -> a + b;
                case PRODUCT -> a * b;
                case MIN -> Math.min(a, b);
                case MAX -> Math.max(a, b);
                case BIT_AND -> (int) a & (int) b;
                case BIT_OR -> (int) a | (int) b;
                case BIT_XOR -> (int) a ^ (int) b;
                case AND -> a != 0 && b != 0 ? 1 : 0;
                case OR -> a != 0 || b != 0 ? 1 : 0;
                case XOR -> (a != 0) != (b != 0) ? 1 : 0;
                case MINLOC, MAXLOC ->
                    left[pair] == right[pair]
                            ? Math.min(a, b)
                            : (left[pair] < right[pair]) == (operator == Operator.MINLOC) ? a : b;
            };
        }
        return result;
    }

    private double[] values(ElementType type, int count) {
        int least = type == ElementType.BOOLEAN || type == ElementType.CHAR ? 0 : -5;
        return random.ints(count, least, type == ElementType.BOOLEAN ? 2 : 6)
                .asDoubleStream()
                .toArray();
    }

    private static byte[] encode(ElementType type, double[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * type.bytes()).order(ByteOrder.nativeOrder());
        for (double value : values) {
            switch (type) {
                case BYTE, BOOLEAN -> bytes.put((byte) value);
                case SHORT, CHAR -> bytes.putShort((short) (int) value);
                case INT -> bytes.putInt((int) value);
                case LONG -> bytes.putLong((long) value);
                case FLOAT -> bytes.putFloat((float) value);
                case DOUBLE -> bytes.putDouble(value);
                case FLOAT16 -> bytes.putShort(Float.floatToFloat16((float) value));
                case BFLOAT16 -> bytes.putShort((short) (Float.floatToIntBits((float) value) >>> 16));
            }
        }
        return bytes.array();
    }

    /** The bytes in some kind of memory, at an offset that is often shared and sometimes splits an element. */
    private Operand operand(ElementType type, byte[] content) {
        int capacity = (content.length + 40) & -8;
        Region region = switch (random.nextInt(6)) {
            case 0, 1 -> new RawRegion().at(arena.allocate(capacity, 8).address());
            case 2 ->
                type == ElementType.BOOLEAN
                        ? new BooleanRegion(new boolean[capacity])
                        : new ArrayRegion(new long[capacity / 8], 8);
            default -> new ArrayRegion(Carrier.of(type).newArray(capacity), type.bytes());
        };
        long offset = new int[] {0, 0, 0, 16, 3}[random.nextInt(5)];
        region.copyFrom(offset, arena.allocateFrom(JAVA_BYTE, content).address(), content.length);
        return new Operand(region, offset);
    }

    private byte[] read(Operand operand, int bytes) {
        MemorySegment copy = arena.allocate(bytes);
        operand.region.copyTo(operand.offset, copy.address(), bytes);
        return copy.toArray(JAVA_BYTE);
    }
}
