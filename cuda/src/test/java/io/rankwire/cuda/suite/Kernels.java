package io.rankwire.cuda.suite;

import io.rankwire.Span;
import io.rankwire.cuda.CudaStream;
import io.rankwire.cuda.Gpu;
import io.rankwire.cuda.internal.Context;
import io.rankwire.cuda.internal.CudaApi;
import io.rankwire.internal.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;

/** Plays the part of a program's own CUDA library, and asks the stand-in what it has seen. */
final class Kernels {
    @SuppressWarnings("restricted")
    private static final SymbolLookup DRIVER = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());

    static final boolean STAND_IN = DRIVER.find("standInWaits").isPresent();

    private Kernels() {}

    /** Keeps a stream busy until the result is run, as a long kernel would. */
    static Runnable hold(Gpu gpu, CudaStream stream) {
        long semaphore = Arena.global().allocate(64, 16).address();
        Libc.callInt(Libc.function("sem_init"), semaphore, 0, 0);
        long wait = Libc.function("sem_wait").address();
        within(gpu, () -> succeed("cuLaunchHostFunc", stream.handle(), wait, semaphore));
        return () -> Libc.callInt(Libc.function("sem_post"), semaphore, 0, 0);
    }

    /** Sets each byte, after the stream's other work. */
    static void fill(Gpu gpu, Span span, int value, CudaStream stream) {
        Context.primary(gpu.ordinal())
                .run(CudaApi.MEMSET_ASYNC, gpu.address(span), value, span.bytes(), stream.handle());
    }

    /** Runs with the GPU's context current. */
    static void within(Gpu gpu, Runnable body) {
        succeed("cuCtxPushCurrent_v2", Context.primary(gpu.ordinal()).handle);
        try (Arena arena = Arena.ofConfined()) {
            try {
                body.run();
            } finally {
                succeed("cuCtxPopCurrent_v2", arena.allocate(Long.BYTES).address());
            }
        }
    }

    static long call(String function, long... arguments) {
        MemorySegment address = DRIVER.findOrThrow(function);
        long[] all = Arrays.copyOf(arguments, 3);
        return Libc.call(address, all[0], all[1], all[2], 0, 0, 0);
    }

    private static void succeed(String function, long... arguments) {
        int result = (int) call(function, arguments);
        if (result != 0) throw new AssertionError(function + " gave " + result);
    }
}
