package io.rankwire.internal.memory;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Finds out whether {@link Raw} may call the JVM's own methods for memory, which are no public API. */
final class Intrinsics {
    /** The JDK that the tests run on. Any later one is probed. */
    private static final int KNOWN_JDK = 25;

    private Intrinsics() {}

    /** Why it may not, or null. */
    static @Nullable String obstacle() {
        if (!Object.class.getModule().isExported("jdk.internal.misc", Intrinsics.class.getModule())) {
            return "the JVM was started without --add-opens for java.base/jdk.internal.misc";
        }
        return Runtime.version().feature() == KNOWN_JDK ? null : probe();
    }

    /** Calls each method that is used, on arrays, where a wrong offset would show and a missing method throws. */
    static @Nullable String probe() {
        try {
            Unsafe unsafe = Unsafe.getUnsafe();
            long first = Unsafe.ARRAY_LONG_BASE_OFFSET;
            long[] words = new long[4];
            unsafe.putLong(words, first, 1);
            unsafe.putLongRelease(
                    words, first + 8, unsafe.getLong(words, first) + unsafe.getLongVolatile(words, first));
            boolean swapped = unsafe.compareAndSetLong(words, first + 8, 2, 3);
            long before = unsafe.getAndSetLong(words, first + 16, 4)
                    + unsafe.getAndAddLong(words, first + 16, 1)
                    + unsafe.getAndBitwiseOrLong(words, first + 16, 2);
            unsafe.copyMemory(words, first + 16, words, first + 24, Long.BYTES);
            int[] ints = {5, 0};
            long firstInt = Unsafe.ARRAY_INT_BASE_OFFSET;
            unsafe.putInt(ints, firstInt + 4, unsafe.getInt(ints, firstInt));
            short[] shorts = {6, 0, 0};
            unsafe.putShort(shorts, firstInt + 2, unsafe.getShort(shorts, firstInt));
            unsafe.putByte(shorts, firstInt + 4, unsafe.getByte(shorts, firstInt));
            unsafe.putByte(shorts, firstInt + 5, unsafe.getByte(shorts, firstInt + 1));
            boolean right = swapped
                    && shorts[1] == 6
                    && shorts[2] == 6
                    && before == 9
                    && Arrays.equals(words, new long[] {1, 3, 7, 7})
                    && ints[1] == 5
                    // ArrayRegion knows only two offsets.
                    && firstInt == Unsafe.ARRAY_BYTE_BASE_OFFSET
                    && firstInt == Unsafe.ARRAY_SHORT_BASE_OFFSET
                    && firstInt == Unsafe.ARRAY_CHAR_BASE_OFFSET
                    && firstInt == Unsafe.ARRAY_FLOAT_BASE_OFFSET
                    && first == Unsafe.ARRAY_DOUBLE_BASE_OFFSET;
            return right ? null : "this JDK's intrinsics behave otherwise than those of JDK " + KNOWN_JDK;
        } catch (LinkageError e) {
            return "this JDK lacks an intrinsic: " + e.getMessage();
        }
    }
}
