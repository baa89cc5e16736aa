package io.rankwire.mpi.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import io.rankwire.DataType;
import java.lang.foreign.MemorySegment;

/** The predefined operations on packed items, for local reductions and for the types that Rankwire has no kernel for. */
final class Arithmetic {
    private Arithmetic() {}

    static void combine(Operator.Builtin operator, Basic basic, MemorySegment left, MemorySegment right) {
        DataType type = basic.first;
        int step = basic.isComplex() && operator == Operator.Builtin.SUM ? type.bytes() : basic.bytes();
        for (long at = 0; at < right.byteSize(); at += step) {
            if (basic.isPair()) {
                if (wins(operator, basic, left, right, at)) MemorySegment.copy(left, at, right, at, step);
            } else if (step > type.bytes()) {
                multiplyComplex(type, left, right, at);
            } else if (basic.isFloating()) {
                setReal(type, right, at, apply(operator, real(type, left, at), real(type, right, at)));
            } else {
                long mask = basic == Basic.UNSIGNED_BYTE ? 0xff : -1;
                setInteger(
                        type,
                        right,
                        at,
                        apply(operator, integer(type, left, at) & mask, integer(type, right, at) & mask));
            }
        }
    }

    private static boolean wins(
            Operator.Builtin operator, Basic pair, MemorySegment left, MemorySegment right, long at) {
        int order = compare(pair.first, left, right, at);
        if (order != 0) return (order > 0) == (operator == Operator.Builtin.MAXLOC);
        return compare(requireNonNull(pair.second), left, right, at + pair.first.bytes()) < 0;
    }

    private static int compare(DataType type, MemorySegment left, MemorySegment right, long at) {
        return type.equals(DataType.FLOAT) || type.equals(DataType.DOUBLE)
                ? Double.compare(
                        real(type, left, at) + 0.0, real(type, right, at) + 0.0) // Adding makes the two zeros equal.
                : Long.compare(integer(type, left, at), integer(type, right, at));
    }

    private static void multiplyComplex(DataType type, MemorySegment left, MemorySegment right, long at) {
        long imaginary = at + type.bytes();
        double a = real(type, left, at);
        double b = real(type, left, imaginary);
        double c = real(type, right, at);
        double d = real(type, right, imaginary);
        setReal(type, right, at, a * c - b * d);
        setReal(type, right, imaginary, a * d + b * c);
    }

    private static double apply(Operator.Builtin operator, double left, double right) {
        return switch (operator) {
            case MAX -> Math.max(left, right);
            case MIN -> Math.min(left, right);
            case SUM -> left + right;
            case PROD -> left * right;
            default -> throw new AssertionError(operator);
        };
    }

    private static long apply(Operator.Builtin operator, long left, long right) {
        return switch (operator) {
            case MAX -> Math.max(left, right);
            case MIN -> Math.min(left, right);
            case SUM -> left + right;
            case PROD -> left * right;
            case LAND -> left != 0 && right != 0 ? 1 : 0;
            case LOR -> left != 0 || right != 0 ? 1 : 0;
            case LXOR -> (left != 0) != (right != 0) ? 1 : 0;
            case BAND -> left & right;
            case BOR -> left | right;
            case BXOR -> left ^ right;
            default -> throw new AssertionError(operator);
        };
    }

    private static double real(DataType type, MemorySegment memory, long at) {
        return type.bytes() == Float.BYTES
                ? memory.get(JAVA_FLOAT_UNALIGNED, at)
                : memory.get(JAVA_DOUBLE_UNALIGNED, at);
    }

    private static void setReal(DataType type, MemorySegment memory, long at, double value) {
        if (type.bytes() == Float.BYTES) memory.set(JAVA_FLOAT_UNALIGNED, at, (float) value);
        else memory.set(JAVA_DOUBLE_UNALIGNED, at, value);
    }

    private static long integer(DataType type, MemorySegment memory, long at) {
        return switch (type.bytes()) {
            case 1 -> memory.get(JAVA_BYTE, at);
            case 2 -> memory.get(JAVA_SHORT_UNALIGNED, at) & (type.equals(DataType.CHAR) ? 0xffffL : -1L);
            case 4 -> memory.get(JAVA_INT_UNALIGNED, at);
            default -> memory.get(JAVA_LONG_UNALIGNED, at);
        };
    }

    private static void setInteger(DataType type, MemorySegment memory, long at, long value) {
        switch (type.bytes()) {
            case 1 -> memory.set(JAVA_BYTE, at, (byte) value);
            case 2 -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) value);
            case 4 -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
            default -> memory.set(JAVA_LONG_UNALIGNED, at, value);
        }
    }
}
