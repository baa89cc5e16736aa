package io.rankwire.io;

import io.rankwire.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One tensor of a safetensors file.
 *
 * @param dtype the format's name for its type
 * @param start the offset of its first byte, from the end of the header
 */
record Entry(String name, String dtype, List<Long> shape, long start, long end) {
    static final int MAX_DIMENSIONS = 64;

    private static final Map<DataType, String> DTYPES = Map.of(
            DataType.BOOLEAN, "BOOL",
            DataType.BYTE, "I8",
            DataType.SHORT, "I16",
            DataType.CHAR, "U16",
            DataType.INT, "I32",
            DataType.LONG, "I64",
            DataType.FLOAT16, "F16",
            DataType.BFLOAT16, "BF16",
            DataType.FLOAT, "F32",
            DataType.DOUBLE, "F64");

    static String dtypeOf(DataType type) {
        return String.valueOf(DTYPES.get(type));
    }

    /** The product of a shape, or -1 if that is none or passes a long. */
    static long countOf(List<Long> shape) {
        if (shape.size() > MAX_DIMENSIONS || shape.stream().anyMatch(extent -> extent < 0)) return -1;
        try {
            return shape.contains(0L) ? 0 : shape.stream().reduce(1L, Math::multiplyExact);
        } catch (ArithmeticException tooLarge) {
            return -1;
        }
    }

    long count() {
        return countOf(shape);
    }

    /** Null for one that Java lacks. Unsigned bytes are a {@code byte[]}, as everywhere in Java. */
    @Nullable
    DataType type() {
        if (dtype.equals("U8")) return DataType.BYTE;
        return DTYPES.keySet().stream()
                .filter(type -> dtypeOf(type).equals(dtype))
                .findAny()
                .orElse(null);
    }

    /** Whether its shape and its type account for its bytes. Every dtype but BOOL has its bits after its first letters. */
    boolean isConsistent() {
        if (!dtype.matches("BOOL|[A-Z]{1,2}[1-9][0-9]{0,2}(_\\w{1,20})?")) return false;
        int bits = dtype.equals("BOOL") ? Byte.SIZE : Integer.parseInt(dtype.replaceAll("^\\D+|_.*", ""));
        long count = count();
        return start >= 0
                && end >= start
                && count >= 0
                && count <= Long.MAX_VALUE / bits
                && count * bits % Byte.SIZE == 0
                && count * bits / Byte.SIZE == end - start;
    }
}
