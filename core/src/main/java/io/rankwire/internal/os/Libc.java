package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Calls C functions whose arguments are all integers or pointers, on 64-bit Linux.
 *
 * <p>Linking a signature costs a cold JVM tens of milliseconds, so all functions share one: six 64-bit arguments, of
 * which a function ignores those that it does not take.
 *
 * <p>Any function may be missing. A caller with a fallback asks {@link #find}. Any other gets a {@link LinkageError} from
 * {@link #function}, which makes its transport unavailable with that reason.
 */
@SuppressWarnings("restricted")
public final class Libc {
    public static final int EINTR = 4;

    /** Before 2.34, glibc keeps some of its functions in these. */
    private static final String[] PARTS = {"libpthread.so.0", "librt.so.1", "libdl.so.2"};

    private static final Linker LINKER = Linker.nativeLinker();
    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle CALL = LINKER.downcallHandle(SIGNATURE);

    /** Linked on first use. Each such call allocates, until its caller is optimised. */
    private static final class Capturing {
        static final MethodHandle CALL = LINKER.downcallHandle(SIGNATURE, Linker.Option.captureCallState("errno"));
        static final MemoryLayout STATE = Linker.Option.captureStateLayout();
        static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
        static final ThreadLocal<MemorySegment> THREAD_STATE =
                ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(STATE));
    }

    private Libc() {}

    /** The C library's function of this name, for a caller that cannot do without it. The error says why. */
    public static MemorySegment function(String name) {
        MemorySegment function = find(name);
        if (function != null) return function;
        throw new UnsatisfiedLinkError("this system's C library has no " + name + ", which glibc 2.28 and later have");
    }

    /** The C library's function of this name, or null. */
    public static @Nullable MemorySegment find(String name) {
        MemorySegment function = LINKER.defaultLookup().find(name).orElse(null);
        for (int part = 0; function == null && part < PARTS.length; part++) {
            try {
                function = SymbolLookup.libraryLookup(PARTS[part], Arena.global())
                        .find(name)
                        .orElse(null);
            } catch (IllegalArgumentException noSuchLibrary) {
                // Other C libraries are in one piece.
            }
        }
        return function;
    }

    /** Links another signature, for a module that has no native access of its own. */
    public static MethodHandle link(FunctionDescriptor signature) {
        return LINKER.downcallHandle(signature);
    }

    /** Calls a function that only makes things better, and so does nothing where that is missing. */
    static void callIfPresent(String name, long a, long b, long c) {
        MemorySegment function = find(name);
        if (function != null) call(function, a, b, c, 0, 0, 0);
    }

    /** Calls a function that returns a pointer or a {@code long}. */
    public static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** As {@link #call}, and sets {@link #errno()}. */
    public static long callWithErrno(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) Capturing.CALL.invokeExact(function, Capturing.THREAD_STATE.get(), a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    /** For a system call that returns an {@code int}, and does nothing if that is -1: repeats it then, for its errno. */
    public static int attempt(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        int result = (int) call(function, a, b, c, d, e, f);
        return result != -1 ? result : (int) callWithErrno(function, a, b, c, d, e, f);
    }

    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) throw error;
        return (RuntimeException) thrown;
    }

    /** Calls a function of up to three arguments that returns an {@code int}. */
    public static int callInt(MemorySegment function, long a, long b, long c) {
        return (int) call(function, a, b, c, 0, 0, 0);
    }

    /** The {@code errno} of this thread's last {@link #callWithErrno} or failed {@link #attempt}. */
    public static int errno() {
        return Capturing.THREAD_STATE.get().get(JAVA_INT, Capturing.ERRNO);
    }

    /** Such as {@code Operation not permitted (errno 1)}. */
    public static String describe(int errno) {
        MemorySegment describe = find("strerror");
        if (describe == null) return "errno " + errno;
        long text = call(describe, errno, 0, 0, 0, 0, 0);
        return MemorySegment.ofAddress(text).reinterpret(1024).getString(0) + " (errno " + errno + ")";
    }
}
