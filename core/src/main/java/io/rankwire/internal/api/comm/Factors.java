package io.rankwire.internal.api.comm;

import io.rankwire.internal.api.span.Arguments;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Chooses the sizes of a grid. */
public final class Factors {
    private static final int MAX_DIMENSIONS = 64;

    private Factors() {}

    /** Replaces the zeros by falling sizes, whose largest is as small as can be, then their second, and so on. */
    public static int[] balance(int ranks, int[] sizes) {
        if (Arguments.required(sizes, "list of sizes").length > MAX_DIMENSIONS) {
            throw new IllegalArgumentException("a grid has at most " + MAX_DIMENSIONS + " dimensions");
        }
        int rest = ranks;
        boolean fits = ranks > 0;
        for (int size : sizes) {
            fits &= size == 0 || (size > 0 && rest % size == 0);
            if (fits && size > 0) rest /= size;
        }
        int[] free =
                new int[(int) Arrays.stream(sizes).filter(size -> size == 0).count()];
        if (!fits || !fill(free, 0, rest, divisorsOf(rest))) {
            throw new IllegalArgumentException(ranks + " ranks do not make a grid of " + Arrays.toString(sizes));
        }
        int[] result = sizes.clone();
        for (int i = 0, next = 0; i < result.length; i++) {
            if (result[i] == 0) result[i] = free[next++];
        }
        return result;
    }

    private static boolean fill(int[] sizes, int from, int product, int[] divisors) {
        if (from == sizes.length) return product == 1;
        for (int size : divisors) {
            if (from > 0 && size > sizes[from - 1]) return false;
            if (product % size != 0 || Math.pow(size, sizes.length - from) < product) continue;
            sizes[from] = size;
            if (fill(sizes, from + 1, product / size, divisors)) return true;
        }
        return false;
    }

    private static int[] divisorsOf(int number) {
        return IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(divisor -> number % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, number / divisor))
                .distinct()
                .sorted()
                .toArray();
    }
}
