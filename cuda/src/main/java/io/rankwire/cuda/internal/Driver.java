package io.rankwire.cuda.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.cuda.CudaException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The CUDA driver, which is loaded on first use. Calls that need a context go through {@link Context}. */
public final class Driver {
    private static final int OLDEST_VERSION = 11_000;

    /** The runtime's name for a driver that is old or missing. The driver has none for that. */
    private static final String INSUFFICIENT = "cudaErrorInsufficientDriver";

    private static final int TEXT_BYTES = 256;

    private static @Nullable Driver loaded;

    private final NativeLibrary<CudaApi> library = new NativeLibrary<>(
            "libcuda.so.1",
            CudaApi.values(),
            reason -> new CudaException(
                    INSUFFICIENT,
                    "there is no NVIDIA driver (" + reason + "); install it, or start the container with its GPUs"));

    /** A call that gives its result through a pointer, and returns its error code. */
    interface Query {
        int into(long result);
    }

    private Driver() {}

    public static synchronized Driver get() {
        if (loaded == null) {
            var driver = new Driver();
            int version = driver.version();
            if (version < OLDEST_VERSION || driver.library.missing() != null) {
                throw new CudaException(
                        INSUFFICIENT,
                        "the NVIDIA driver is for CUDA " + version / 1000 + "." + version % 1000 / 10
                                + (version < OLDEST_VERSION ? "" : ", but lacks " + driver.library.missing())
                                + "; install one for CUDA 11.0 or later, which is driver 450");
            }
            driver.check(CudaApi.INIT, driver.attempt(CudaApi.INIT, 0));
            loaded = driver;
        }
        return loaded;
    }

    public int count() {
        return (int) ask(CudaApi.DEVICE_GET_COUNT);
    }

    /** The {@code CUdevice} with this ordinal. */
    public int device(int ordinal) {
        int count = count();
        if (ordinal >= 0 && ordinal < count) return (int) ask(CudaApi.DEVICE_GET, ordinal);
        throw CudaError.INVALID_DEVICE.exception(
                "there is no GPU " + ordinal + " among the " + count + " that this process sees",
                "they count from 0, within CUDA_VISIBLE_DEVICES");
    }

    /** Calls a function whose first argument takes the result. That of an {@code int} is in the lower half. */
    public long ask(CudaApi function, long... rest) {
        return ask(function, result -> attempt(function, prepend(result, rest)));
    }

    long ask(CudaApi function, Query query) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            check(function, query.into(result.address()));
            return result.get(JAVA_LONG, 0);
        }
    }

    public String text(CudaApi function, int device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            check(function, attempt(function, text.address(), TEXT_BYTES - 1, device));
            return text.getString(0);
        }
    }

    int attempt(CudaApi function, long... arguments) {
        return (int) library.call(function, arguments);
    }

    void check(CudaApi function, int result) {
        if (result != CudaApi.CUDA_SUCCESS) throw failure(function.symbol() + " failed", result);
    }

    CudaException failure(String problem, int result) {
        for (CudaError known : CudaError.values()) {
            if (known.code == result) return known.exception(problem);
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(JAVA_LONG);
            attempt(CudaApi.GET_ERROR_NAME, result, name.address());
            return new CudaException(
                    NativeLibrary.text(name.get(JAVA_LONG, 0), "CUDA error " + result),
                    problem + "; the cause may be an earlier kernel, so see nvidia-smi and the kernel's log");
        }
    }

    static long[] prepend(long first, long[] rest) {
        long[] all = new long[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    private int version() {
        return (int) ask(CudaApi.DRIVER_GET_VERSION);
    }
}
