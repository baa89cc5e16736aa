package io.rankwire.internal.memory;

import static io.rankwire.internal.memory.Raw.ALL;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.invoke.VarHandle;

/**
 * {@link Raw} in a JVM without flags. The compiler folds the checks of one constant segment away, which it cannot do for
 * a segment in a field.
 */
final class SegmentAccess {
    private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

    private SegmentAccess() {}

    static long getLong(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    static void putLong(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    static void putInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    static long getLongAcquire(long address) {
        return (long) LONG.getAcquire(ALL, address);
    }

    static void putLongRelease(long address, long value) {
        LONG.setRelease(ALL, address, value);
    }

    static boolean compareAndSetLong(long address, long expected, long value) {
        return (boolean) LONG.compareAndSet(ALL, address, expected, value);
    }

    static long getAndSetLong(long address, long value) {
        return (long) LONG.getAndSet(ALL, address, value);
    }

    static long getAndAddLong(long address, long delta) {
        return (long) LONG.getAndAdd(ALL, address, delta);
    }

    static long getAndOrLong(long address, long bits) {
        return (long) LONG.getAndBitwiseOr(ALL, address, bits);
    }
}
