package io.rankwire.cuda.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.cuda.CudaException;
import io.rankwire.cuda.internal.NcclApi.Config;
import io.rankwire.internal.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** NCCL, which is loaded on first use. */
public final class NcclLibrary {
    /**
     * The one whose configuration is filled in. Earlier ones keep a non-blocking call in its thread's storage
     * past the call's end, and crash if that thread has ended or uses a second communicator.
     */
    private static final int OLDEST_VERSION = 22_700;

    private static @Nullable NcclLibrary loaded;

    private final NativeLibrary<NcclApi> library = new NativeLibrary<>(
            "libnccl.so.2",
            NcclApi.values(),
            reason -> NcclResult.SYSTEM_ERROR.exception(
                    "there is no NCCL (" + reason + "); install libnccl2, or add its folder to LD_LIBRARY_PATH"));

    /** It takes the unique id by value, so it has a signature of its own. */
    private static final class Init {
        static final MethodHandle CALL = Libc.link(FunctionDescriptor.of(
                JAVA_INT,
                ADDRESS,
                JAVA_INT,
                MemoryLayout.structLayout(MemoryLayout.sequenceLayout(NcclApi.NCCL_UNIQUE_ID_BYTES, JAVA_BYTE)),
                JAVA_INT,
                ADDRESS));
    }

    private NcclLibrary() {}

    public static synchronized NcclLibrary get() {
        if (loaded == null) {
            var nccl = new NcclLibrary();
            if (nccl.versionCode() < OLDEST_VERSION || nccl.library.missing() != null)
                throw NcclResult.INVALID_USAGE.exception(
                        "NCCL " + nccl.version() + " is too old; install 2.27 or later");
            loaded = nccl;
        }
        return loaded;
    }

    public String version() {
        int code = versionCode();
        int major = code < 10_000 ? 1000 : 10_000;
        return code / major + "." + code % major / 100 + "." + code % 100;
    }

    public byte[] uniqueId(Context context) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(NcclApi.NCCL_UNIQUE_ID_BYTES, Long.BYTES);
            check(NcclApi.GET_UNIQUE_ID.symbol(), context.within(() -> call(NcclApi.GET_UNIQUE_ID, id.address())));
            return id.toArray(JAVA_BYTE);
        }
    }

    /** Begins a communicator, and writes its handle to {@code result}. Returns whether it is still in progress. */
    public boolean init(Context context, MemorySegment result, byte[] id, int rank, int size, boolean blocking) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment config = arena.allocate(Config.BYTES, Long.BYTES);
            for (int at = Config.BLOCKING; at < Config.BYTES; at += Integer.BYTES)
                config.set(JAVA_INT, at, NcclApi.NCCL_CONFIG_UNDEF_INT);
            config.set(JAVA_LONG, Config.SIZE, Config.BYTES);
            config.set(JAVA_INT, Config.MAGIC, NcclApi.CONFIG_MAGIC);
            config.set(JAVA_INT, Config.VERSION, OLDEST_VERSION);
            config.set(JAVA_INT, Config.BLOCKING, blocking ? 1 : 0);
            config.set(JAVA_LONG, Config.NET_NAME, 0);
            config.set(JAVA_LONG, Config.COMM_NAME, 0);
            MemorySegment uniqueId = arena.allocateFrom(JAVA_BYTE, id);
            MethodHandle init = Init.CALL;
            return check(NcclApi.COMM_INIT.symbol(), context.within(() -> {
                try {
                    return (int) init.invokeExact(address(NcclApi.COMM_INIT), result, size, uniqueId, rank, config);
                } catch (Throwable thrown) {
                    throw Libc.unchecked(thrown);
                }
            }));
        }
    }

    public MemorySegment address(NcclApi function) {
        return library.address(function);
    }

    public int call(NcclApi function, long... arguments) {
        return (int) library.call(function, arguments);
    }

    /** Returns whether the result says that the call is still in progress. */
    boolean check(String call, int code) {
        if (NcclResult.of(code) == NcclResult.SUCCESS) return false;
        if (NcclResult.of(code) == NcclResult.IN_PROGRESS) return true;
        throw failure(call, code);
    }

    private CudaException failure(String call, int code) {
        String said =
                NativeLibrary.text(library.call(NcclApi.GET_LAST_ERROR, 0), "").strip();
        return NcclResult.of(code)
                .exception(call + " failed" + (said.isEmpty() ? "" : " (" + said + ")") + "; "
                        + (said.contains("Duplicate GPU")
                                ? "give each rank a GPU of its own, as with jrun --gpus-per-rank 1"
                                : "run with -x NCCL_DEBUG=WARN for NCCL's own account"));
    }

    private int versionCode() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(JAVA_INT);
            check(NcclApi.GET_VERSION.symbol(), call(NcclApi.GET_VERSION, version.address()));
            return version.get(JAVA_INT, 0);
        }
    }
}
