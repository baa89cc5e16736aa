package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/**
 * All ranks' inputs to an average, many at their type's limits, and the check of a result against exact arithmetic.
 * Elements are held as their bits, and repeat after {@link #PERIOD}.
 */
final class MeanSamples {
    private static final int PERIOD = 97;

    final DataType type;
    private final int width;

    /** The bits of a floating type's fraction, or 0. */
    private final int fractionBits;

    private final long[][] bits;

    /** Without {@code huge}, floating-point values stay far enough from their limits that no sum overflows. */
    MeanSamples(DataType type, int ranks, boolean huge) {
        this.type = type;
        width = 8 * type.bytes();
        fractionBits = switch (type.toString()) {
            case "FLOAT16" -> 10;
            case "BFLOAT16" -> 7;
            case "FLOAT" -> 23;
            case "DOUBLE" -> 52;
            default -> 0;
        };
        bits = new long[ranks][PERIOD];
        var random = new Random(ranks);
        for (int i = 0; i < PERIOD; i++) {
            for (int rank = 0; rank < ranks; rank++)
                bits[rank][i] = fractionBits == 0 ? integer(i, random) : floating(i, random, huge);
        }
    }

    byte[] input(int rank, int count) {
        ByteBuffer out = ByteBuffer.allocate(count * type.bytes()).order(ByteOrder.nativeOrder());
        for (int i = 0; i < count; i++) {
            long element = bits[rank][i % PERIOD];
            switch (width) {
                case 8 -> out.put((byte) element);
                case 16 -> out.putShort((short) element);
                case 32 -> out.putInt((int) element);
                default -> out.putLong(element);
            }
        }
        return out.array();
    }

    /** The result must be the mean of the first so many ranks, for the elements from {@code first} on. */
    void check(String what, byte[] result, long first, int ranks) {
        ByteBuffer in = ByteBuffer.wrap(result).order(ByteOrder.nativeOrder());
        Long[] proved = new Long[PERIOD];
        for (long i = first; in.hasRemaining(); i++) {
            long element = switch (width) {
                case 8 -> in.get();
                case 16 -> in.getShort();
                case 32 -> in.getInt();
                default -> in.getLong();
            };
            int column = (int) (i % PERIOD);
            if (proved[column] != null && proved[column] == element) continue;
            check(what + " on " + type + ", element " + i, valueOf(element), column, ranks);
            proved[column] = element;
        }
    }

    private void check(String what, BigDecimal mean, int column, int ranks) {
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal magnitudes = BigDecimal.ZERO;
        for (int rank = 0; rank < ranks; rank++) {
            BigDecimal value = valueOf(bits[rank][column]);
            sum = sum.add(value);
            magnitudes = magnitudes.add(value.abs());
        }
        var n = BigDecimal.valueOf(ranks);
        if (fractionBits == 0) {
            assertThat(mean).as(what).isEqualTo(sum.divide(n, 0, RoundingMode.DOWN));
            return;
        }
        // The textbook bound for n additions in float or double, and one rounding to the type. All is times n.
        BigDecimal additions = magnitudes.multiply(n).multiply(powerOfTwo(width == 64 ? -53 : -24));
        BigDecimal rounding = sum.abs()
                .multiply(powerOfTwo(-fractionBits - 1))
                .max(valueOf(1).multiply(n).multiply(powerOfTwo(-1)));
        assertThat(mean.multiply(n).subtract(sum).abs()).as(what).isLessThanOrEqualTo(additions.add(rounding));
    }

    private long integer(int column, Random random) {
        long lowest = 1L << (width - 1);
        return switch (column % 8) {
            case 0 -> lowest;
            case 1 -> lowest - 1;
            case 2 -> -1;
            case 3 -> lowest + random.nextInt(3);
            case 4 -> lowest - random.nextInt(3);
            case 5 -> random.nextInt(-3, 3);
            default -> random.nextLong();
        };
    }

    private long floating(int column, Random random, boolean huge) {
        long sign = 1L << (width - 1);
        long infinity = (sign - 1) >> fractionBits << fractionBits;
        long largest = huge ? infinity - 1 : infinity / 4 * 3;
        long anySign = random.nextBoolean() ? sign : 0;
        return switch (column % 8) {
            case 0 -> largest;
            case 1 -> sign | largest;
            case 2 -> anySign | (largest - random.nextInt(100));
            case 3 -> 1;
            case 4 -> anySign | random.nextInt(100);
            case 5 -> random.nextLong(4L << fractionBits);
            case 6 -> infinity / 2 + random.nextLong(1L << fractionBits);
            default -> anySign | random.nextLong(largest);
        };
    }

    /** Throws for an infinity or a NaN. */
    private BigDecimal valueOf(long element) {
        return switch (type.toString()) {
            case "CHAR" -> BigDecimal.valueOf(element & 0xFFFF);
            case "FLOAT16" -> new BigDecimal(Float.float16ToFloat((short) element));
            case "BFLOAT16" -> new BigDecimal(Float.intBitsToFloat((int) element << 16));
            case "FLOAT" -> new BigDecimal(Float.intBitsToFloat((int) element));
            case "DOUBLE" -> new BigDecimal(Double.longBitsToDouble(element));
            default -> BigDecimal.valueOf(element << (64 - width) >> (64 - width));
        };
    }

    private static BigDecimal powerOfTwo(int exponent) {
        return new BigDecimal(Math.scalb(1.0, exponent));
    }
}
