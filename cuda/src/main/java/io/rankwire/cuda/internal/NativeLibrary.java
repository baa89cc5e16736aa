package io.rankwire.cuda.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.internal.os.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A shared library, which stays loaded. As in {@link Libc}, all functions share one signature of 64-bit arguments, of which
 * each ignores those that it does not take.
 */
final class NativeLibrary<F extends Enum<F> & NativeLibrary.Prototype> {
    private static final int ARGUMENTS = 8;
    private static final int RTLD_NOW = 2;
    private static final MethodHandle CALL = Libc.link(FunctionDescriptor.of(
            JAVA_LONG, Collections.nCopies(ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

    /** A function as its header declares it. The C compiler checks each. */
    interface Prototype {
        /** What the header makes of its name, which may be a later version. */
        String symbol();

        /** Such as {@code CUresult(CUdeviceptr *, size_t)}. */
        String type();
    }

    private final MemorySegment[] addresses;
    private final int[] arities;
    private final @Nullable String missing;

    /** {@code absent} makes the exception from the loader's reason. */
    NativeLibrary(String name, F[] functions, Function<String, RuntimeException> absent) {
        if (!Platform.LINUX) throw absent.apply("only Linux is supported");
        addresses = new MemorySegment[functions.length];
        arities = new int[functions.length];
        String lacking = null;
        try (Arena arena = Arena.ofConfined()) {
            // Any lookup clears the loader's reason.
            MemorySegment reason = Libc.function("dlerror");
            long file = arena.allocateFrom(name).address();
            long handle = Libc.call(Libc.function("dlopen"), file, RTLD_NOW, 0, 0, 0, 0);
            if (handle == 0) throw absent.apply(text(Libc.call(reason, 0, 0, 0, 0, 0, 0), name + " cannot be loaded"));
            for (F function : functions) {
                long symbol = arena.allocateFrom(function.symbol()).address();
                long address = Libc.call(Libc.function("dlsym"), handle, symbol, 0, 0, 0, 0);
                if (address == 0) lacking = function.symbol();
                addresses[function.ordinal()] = MemorySegment.ofAddress(address);
                arities[function.ordinal()] =
                        function.type().endsWith("(void)") ? 0 : function.type().split(",", -1).length;
            }
        }
        missing = lacking;
    }

    /** A function that this version lacks, if any. */
    @Nullable
    String missing() {
        return missing;
    }

    MemorySegment address(F function) {
        return addresses[function.ordinal()];
    }

    long call(F function, long... arguments) {
        if (arguments.length != arities[function.ordinal()] || address(function).address() == 0)
            throw new IllegalStateException(function.symbol() + " is missing, or is a " + function.type());
        long[] all = Arrays.copyOf(arguments, ARGUMENTS);
        try {
            return (long)
                    CALL.invokeExact(address(function), all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
        } catch (Throwable thrown) {
            throw Libc.unchecked(thrown);
        }
    }

    /** A C string. */
    static String text(long address, String otherwise) {
        return address == 0 ? otherwise : Raw.ALL.getString(address);
    }
}
