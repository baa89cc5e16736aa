package io.rankwire.cuda.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;

/**
 * A CUDA context. Any thread may drive a rank, and a virtual one changes its carrier, so the context is made current around
 * each call, and the thread gets its own back.
 */
public final class Context {
    /** Takes what nobody reads. */
    private static final long POPPED = Arena.global().allocate(JAVA_LONG).address();

    public final int ordinal;
    public final long handle;
    private final Driver driver;

    private Context(Driver driver, int ordinal, long handle) {
        this.driver = driver;
        this.ordinal = ordinal;
        this.handle = handle;
    }

    /** The one that the CUDA runtime uses. It is never released, since other libraries' memory would go with it. */
    public static Context primary(int ordinal) {
        Driver driver = Driver.get();
        return new Context(driver, ordinal, driver.ask(CudaApi.PRIMARY_CTX_RETAIN, driver.device(ordinal)));
    }

    public static Context current() {
        Driver driver = Driver.get();
        long handle = driver.ask(CudaApi.CTX_GET_CURRENT);
        if (handle == 0) {
            throw CudaError.INVALID_CONTEXT.exception(
                    "this thread has no current context", "call it on the thread that made one, or use Gpu.open");
        }
        int device = (int) driver.ask(CudaApi.CTX_GET_DEVICE);
        int ordinal = 0;
        while (driver.device(ordinal) != device) ordinal++;
        return new Context(driver, ordinal, handle);
    }

    /** {@code calls} must not block in Java, or a virtual thread would leave the context behind. */
    public int within(IntSupplier calls) {
        driver.check(CudaApi.CTX_PUSH_CURRENT, driver.attempt(CudaApi.CTX_PUSH_CURRENT, handle));
        try {
            return calls.getAsInt();
        } finally {
            driver.attempt(CudaApi.CTX_POP_CURRENT, POPPED);
        }
    }

    public void run(CudaApi function, long... arguments) {
        driver.check(function, attempt(function, arguments));
    }

    /** As {@link Driver#ask}. */
    public long ask(CudaApi function, long... rest) {
        return driver.ask(function, result -> attempt(function, Driver.prepend(result, rest)));
    }

    /** For a clean-up, which can do nothing about an error. A context that has failed refuses everything. */
    public void runQuietly(CudaApi function, long argument) {
        if (driver.attempt(CudaApi.CTX_PUSH_CURRENT, handle) != CudaApi.CUDA_SUCCESS) return;
        driver.attempt(function, argument);
        driver.attempt(CudaApi.CTX_POP_CURRENT, POPPED);
    }

    /** A stream that does not wait for the default one. */
    public long newStream() {
        return ask(CudaApi.STREAM_CREATE, CudaApi.CU_STREAM_NON_BLOCKING);
    }

    boolean hasHappened(long event) {
        int result = attempt(CudaApi.EVENT_QUERY, event);
        if (result != CudaApi.CUDA_ERROR_NOT_READY) driver.check(CudaApi.EVENT_QUERY, result);
        return result == CudaApi.CUDA_SUCCESS;
    }

    long allocate(long bytes) {
        return driver.ask(CudaApi.MEM_ALLOC, address -> {
            int result = attempt(CudaApi.MEM_ALLOC, address, Math.max(1, bytes));
            if (result == CudaApi.CUDA_SUCCESS) return result;
            throw driver.failure("cannot allocate " + bytes + " bytes on " + this, result);
        });
    }

    public void checkStream(long stream) {
        if (driver.ask(CudaApi.STREAM_GET_CTX, result -> attempt(CudaApi.STREAM_GET_CTX, stream, result)) != handle)
            throw CudaError.INVALID_CONTEXT.exception("the stream is of another GPU or context than " + this);
    }

    /** Throws unless the range lies in one allocation on this device. */
    public void checkRange(long address, long bytes) {
        int[] asked = {
            CudaApi.CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
            CudaApi.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
            CudaApi.CU_POINTER_ATTRIBUTE_CONTEXT,
            CudaApi.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
            CudaApi.CU_POINTER_ATTRIBUTE_RANGE_SIZE
        };
        long[] answers;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(JAVA_LONG, asked.length);
            MemorySegment places = arena.allocate(JAVA_LONG, asked.length);
            for (int i = 0; i < asked.length; i++)
                places.setAtIndex(JAVA_LONG, i, values.address() + (long) i * Long.BYTES);
            long attributes = arena.allocateFrom(JAVA_INT, asked).address();
            run(CudaApi.POINTER_GET_ATTRIBUTES, asked.length, attributes, places.address(), address);
            answers = values.toArray(JAVA_LONG);
        }
        String what = "the address 0x" + Long.toHexString(address);
        if ((int) answers[0] != CudaApi.CU_MEMORYTYPE_DEVICE) {
            throw CudaError.INVALID_VALUE.exception(
                    what + " is not in device memory", "for host memory, pinned or not, use Span.of");
        }
        if ((int) answers[1] != ordinal)
            throw CudaError.INVALID_DEVICE.exception(what + " is on GPU " + (int) answers[1] + ", not on " + this);
        // Memory from a pool, or mapped by hand, belongs to no context.
        if (answers[2] != 0 && answers[2] != handle)
            throw CudaError.INVALID_CONTEXT.exception(what + " belongs to another context on " + this);
        long room = answers[3] + answers[4] - address;
        if (bytes > room) {
            throw CudaError.INVALID_VALUE.exception(
                    "the span has " + bytes + " bytes, but the allocation ends " + room + " bytes after " + what,
                    "check the type, and that the count is in elements");
        }
    }

    @Override
    public String toString() {
        return "GPU " + ordinal;
    }

    private int attempt(CudaApi function, long... arguments) {
        return within(() -> driver.attempt(function, arguments));
    }
}
