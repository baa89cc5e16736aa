package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/**
 * Has Linux copy straight between a socket and an array on the heap. An instance serves one thread at a time.
 *
 * <p>The array must not move meanwhile, so the calls are critical: a collection waits for them. So they never block, and
 * each is short.
 */
public final class ArraySocket {
    /** From {@link #receive}: the other end has closed. */
    public static final int END = -1;
    /** The most for one call, which then takes about 0.2 ms. */
    public static final int MAX_BYTES = 1 << 20;

    private static final int EAGAIN = 11;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_MORE = 0x8000;
    private static final MemorySegment SEND = Libc.function("send");
    private static final MemorySegment RECEIVE = Libc.function("recv");
    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    @SuppressWarnings("restricted")
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
                    Linker.Option.critical(true),
                    Linker.Option.captureCallState("errno"));

    private final MemorySegment state = Arena.ofAuto().allocate(STATE);

    /**
     * Sends from the start of a segment, and returns how many bytes the socket had room for.
     *
     * @param more whether the kernel should hold them for those of the next call
     */
    public int send(int socket, MemorySegment from, int bytes, boolean more) throws IOException {
        long sent = call(SEND, socket, from, bytes, MSG_NOSIGNAL | (more ? MSG_MORE : 0));
        return sent >= 0 ? (int) sent : nothing("send");
    }

    /** Receives to the start of a segment, and returns how many bytes, which may be 0, or {@link #END}. */
    public int receive(int socket, MemorySegment to, int bytes) throws IOException {
        long received = call(RECEIVE, socket, to, bytes, 0);
        if (received == 0) return END;
        return received > 0 ? (int) received : nothing("recv");
    }

    private long call(MemorySegment function, int socket, MemorySegment memory, int bytes, int flags) {
        Objects.checkFromIndexSize(0, bytes, memory.byteSize());
        try {
            return (long) CALL.invokeExact(
                    function, state, socket, memory, (long) Math.min(bytes, MAX_BYTES), flags | MSG_DONTWAIT);
        } catch (Throwable thrown) {
            throw Libc.unchecked(thrown);
        }
    }

    private int nothing(String function) throws IOException {
        int errno = state.get(JAVA_INT, ERRNO);
        if (errno == EAGAIN || errno == Libc.EINTR) return 0;
        throw new IOException(function + ": " + Libc.describe(errno));
    }
}
