package io.rankwire.internal.control.pmi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.rankwire.internal.os.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/**
 * PMIx, through the host's libpmix, since its wire format is private. The layouts are those of pmix_common.h:
 *
 * <pre>
 * pmix_proc_t    0 namespace[256]   256 rank               260 bytes
 * pmix_value_t   0 type (16 bits)   8 data                  32 bytes
 * pmix_info_t    0 key[512]         512 flags   520 value  552 bytes
 * </pre>
 */
@SuppressWarnings("restricted")
public final class PmixClient implements KeyValueStore {
    private static final String LIBRARY = "libpmix.so.2";
    private static final int PROC_RANK = 256;
    private static final int PROC_BYTES = 260;
    private static final int VALUE_DATA = 8;
    private static final int VALUE_BYTES = 32;
    private static final int INFO_VALUE = 520;
    private static final short BOOL = 1;
    private static final short STRING = 3;
    private static final short UINT32 = 14;
    private static final int SCOPE_GLOBAL = 3;
    private static final int RANK_WILDCARD = -2;
    private static final int MAX_STRING_BYTES = 1 << 16;

    private final Arena arena = Arena.ofConfined();
    private final SymbolLookup library;
    private final MemorySegment process = arena.allocate(PROC_BYTES, Long.BYTES);
    private final int rank;
    private final int size;

    private PmixClient(SymbolLookup library) throws IOException {
        this.library = library;
        call("PMIx_Init", process.address(), 0, 0, 0, 0);
        rank = process.get(JAVA_INT, PROC_RANK);
        size = value(RANK_WILDCARD, "pmix.job.size", UINT32).get(JAVA_INT, VALUE_DATA);
    }

    public static PmixClient open() throws IOException {
        try {
            return new PmixClient(SymbolLookup.libraryLookup(LIBRARY, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "the launcher speaks PMIx, but " + LIBRARY + " cannot be loaded; install libpmix2 (Debian,"
                            + " Ubuntu) or pmix (RHEL, Rocky), put its folder in LD_LIBRARY_PATH, or use srun --mpi=pmi2",
                    e);
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String key, String text) throws IOException {
        MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
        value.set(JAVA_SHORT, 0, STRING);
        value.set(JAVA_LONG, VALUE_DATA, string(text));
        call("PMIx_Put", SCOPE_GLOBAL, string("rankwire." + key), value.address(), 0, 0);
        call("PMIx_Commit", 0, 0, 0, 0, 0);
    }

    @Override
    public void fence() throws IOException {
        MemorySegment collect = arena.allocate(INFO_VALUE + VALUE_BYTES, Long.BYTES);
        collect.setString(0, "pmix.collect");
        collect.set(JAVA_SHORT, INFO_VALUE, BOOL);
        collect.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
        call("PMIx_Fence", 0, 0, collect.address(), 1, 0);
    }

    @Override
    public String get(int owner, String key) throws IOException {
        return text(value(owner, "rankwire." + key, STRING).get(JAVA_LONG, VALUE_DATA));
    }

    @Override
    public void finish() throws IOException {
        call("PMIx_Finalize", 0, 0, 0, 0, 0);
        arena.close();
    }

    /** The few values that are read are never freed: how to free one differs between versions of the library. */
    private MemorySegment value(int owner, String key, short type) throws IOException {
        process.set(JAVA_INT, PROC_RANK, owner);
        MemorySegment result = arena.allocate(JAVA_LONG);
        call("PMIx_Get", process.address(), string(key), 0, 0, result.address());
        MemorySegment value = MemorySegment.ofAddress(result.get(JAVA_LONG, 0)).reinterpret(VALUE_BYTES);
        if (value.get(JAVA_SHORT, 0) != type) throw new IOException("PMIx returned " + key + " with another type");
        return value;
    }

    private void call(String function, long a, long b, long c, long d, long e) throws IOException {
        int status = (int) Libc.call(library.findOrThrow(function), a, b, c, d, e, 0);
        if (status == 0) return;
        String meaning = text(Libc.call(library.findOrThrow("PMIx_Error_string"), status, 0, 0, 0, 0, 0));
        throw new IOException(function + " failed: " + meaning + " (" + status + ")");
    }

    private long string(String text) {
        return arena.allocateFrom(text).address();
    }

    private static String text(long address) {
        return MemorySegment.ofAddress(address).reinterpret(MAX_STRING_BYTES).getString(0);
    }
}
