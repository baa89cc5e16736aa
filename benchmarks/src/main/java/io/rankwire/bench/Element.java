package io.rankwire.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.rankwire.DataType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;

/** The numeric types, by nccl-tests' names, with a way to write and read their values. */
public enum Element {
    INT8(DataType.BYTE),
    INT16(DataType.SHORT),
    INT32(DataType.INT),
    INT64(DataType.LONG),
    HALF(DataType.FLOAT16),
    BFLOAT16(DataType.BFLOAT16),
    FLOAT(DataType.FLOAT),
    DOUBLE(DataType.DOUBLE);

    @SuppressWarnings("ImmutableEnumChecker") // Data types are immutable.
    final DataType type;

    Element(DataType type) {
        this.type = type;
    }

    /** Also takes Rankwire's name for the type. */
    static Element named(String text) {
        for (Element element : values()) {
            if (text.equalsIgnoreCase(element.name()) || text.equalsIgnoreCase(element.type.toString())) return element;
        }
        throw new IllegalArgumentException("expected one of " + List.of(values()));
    }

    void set(MemorySegment memory, long index, double value) {
        switch (this) {
            case INT8 -> memory.setAtIndex(JAVA_BYTE, index, (byte) (long) value);
            case INT16 -> memory.setAtIndex(JAVA_SHORT, index, (short) (long) value);
            case INT32 -> memory.setAtIndex(JAVA_INT, index, (int) value);
            case INT64 -> memory.setAtIndex(JAVA_LONG, index, (long) value);
            case HALF -> memory.setAtIndex(JAVA_SHORT, index, Float.floatToFloat16((float) value));
            case BFLOAT16 ->
                memory.setAtIndex(JAVA_SHORT, index, (short) (Float.floatToRawIntBits((float) value) >> 16));
            case FLOAT -> memory.setAtIndex(JAVA_FLOAT, index, (float) value);
            case DOUBLE -> memory.setAtIndex(JAVA_DOUBLE, index, value);
        }
    }

    /** Whether an element is the expected value, as nearly as its type can hold it. */
    boolean holds(MemorySegment memory, long index, double expected) {
        return switch (this) {
            case INT8 -> memory.getAtIndex(JAVA_BYTE, index) == (byte) (long) expected;
            case INT16 -> memory.getAtIndex(JAVA_SHORT, index) == (short) (long) expected;
            case INT32 -> memory.getAtIndex(JAVA_INT, index) == (int) expected;
            case INT64 -> memory.getAtIndex(JAVA_LONG, index) == (long) expected;
            case HALF -> isNear(Float.float16ToFloat(memory.getAtIndex(JAVA_SHORT, index)), expected, 0x1p-11);
            case BFLOAT16 -> isNear(Float.intBitsToFloat(memory.getAtIndex(JAVA_SHORT, index) << 16), expected, 0x1p-8);
            case FLOAT -> isNear(memory.getAtIndex(JAVA_FLOAT, index), expected, 0x1p-24);
            case DOUBLE -> isNear(memory.getAtIndex(JAVA_DOUBLE, index), expected, 0x1p-53);
        };
    }

    private static boolean isNear(double actual, double expected, double rounding) {
        return Math.abs(actual - expected) <= rounding * Math.abs(expected);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
