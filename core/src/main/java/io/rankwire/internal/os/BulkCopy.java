package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/**
 * The C library's {@code memcpy}, for filling memory that another core has read before.
 *
 * <p>The JVM's copy fetches each line from that core just to overwrite it. The processor's string copy, which the C library
 * uses where it is quick, does not. Between two dies of an EPYC, 1 MiB took 52 µs in place of 194, and within one 37 for 45.
 */
public final class BulkCopy {
    /** The C library copies less than about this as the JVM does. */
    private static final long MIN_BYTES = 4096;

    /** Linking and compiling the call takes about 30 ms, which copies of this much would have saved at best. */
    private static final long PAYBACK_BYTES = 256 << 20;

    /** Threads may race on it, which only puts the change off. */
    private static long copiedWithout;

    private static final class Memcpy {

        /** A collection waits for the call, as it does for the JVM's copy. */
        @SuppressWarnings("restricted")
        static final MethodHandle FROM_HEAP = Linker.nativeLinker()
                .downcallHandle(
                        Native.COPY,
                        FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS, JAVA_LONG),
                        Linker.Option.critical(true));

        /** Filling no bytes of an array returns where it lies just now. */
        @SuppressWarnings("restricted")
        static final MethodHandle LOCATE = Linker.nativeLinker()
                .downcallHandle(
                        Native.FILL,
                        FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG),
                        Linker.Option.critical(true));
    }

    /** Apart from {@link Memcpy}, since these need no linking of their own. */
    private static final class Native {
        static final MemorySegment COPY = Libc.function("memcpy");
        static final MemorySegment FILL = Libc.function("memset");
    }

    private BulkCopy() {}

    /** Whether so much native memory is copied or filled better by this class. */
    public static boolean suits(long bytes) {
        return bytes >= MIN_BYTES && Platform.LINUX;
    }

    public static void fill(long address, long bytes, byte value) {
        Libc.call(Native.FILL, address, value, bytes, 0, 0, 0);
    }

    /** Whether a copy that is about to be made should go through this class. */
    public static boolean pays(long bytes) {
        if (!suits(bytes)) return false;
        if (copiedWithout >= PAYBACK_BYTES) return true;
        copiedWithout += bytes;
        return false;
    }

    /** Returns false, having done nothing, if the JVM's copy is the quicker between these places. So does the next. */
    public static boolean copy(long from, long to, long bytes) {
        if (isSlow(from, to)) return false;
        Libc.call(Native.COPY, to, from, bytes, 0, 0, 0);
        return true;
    }

    /** Copies from the start of a segment, which may be an array's. */
    public static boolean copy(MemorySegment from, long to, long bytes) {
        Objects.checkFromIndexSize(0, bytes, from.byteSize());
        try {
            if (isSlow((long) Memcpy.LOCATE.invokeExact(from, 0L, 0L), to)) return false;
            Memcpy.FROM_HEAP.invokeExact(to, from, bytes);
            return true;
        } catch (Throwable thrown) {
            throw Libc.unchecked(thrown);
        }
    }

    /** On Zen 3 the string copy takes nine times as long if, within their pages, the target lies just behind the source. */
    private static boolean isSlow(long from, long to) {
        long distance = (to - from) & 4095;
        return distance > 0 && distance < 32;
    }
}
