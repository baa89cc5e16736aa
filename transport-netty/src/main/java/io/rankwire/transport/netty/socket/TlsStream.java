package io.rankwire.transport.netty.socket;

import io.rankwire.internal.os.NativeHeap;
import java.io.IOException;

/** What the two TLS engines have in common: the stream below, and the records that wait for room on it. */
abstract class TlsStream implements Stream {
    /** Above the longest record, with a key update before it. */
    static final int RECORD_BYTES = 17 << 10;
    /** A few records to a system call. */
    static final int BUFFER_BYTES = 4 * RECORD_BYTES;

    final Stream inner;
    /** Holds records from {@link #outgoingStart} to {@link #outgoingEnd}. The engine's own buffers follow it. */
    final long outgoing;

    private int outgoingStart;
    private int outgoingEnd;
    private boolean closed;

    TlsStream(Stream inner, int engineBuffers) {
        this.inner = inner;
        outgoing = NativeHeap.allocate((1L + engineBuffers) * BUFFER_BYTES);
    }

    /** Fills the empty outgoing buffer, calls {@link #encrypted}, and returns how many bytes of the ranges went in. */
    abstract int encrypt(long first, int firstBytes, long second, int secondBytes) throws IOException;

    /** Frees the engine. */
    void release() {}

    @Override
    public final void onReady(Runnable handler) {
        inner.onReady(handler);
    }

    @Override
    public final boolean isConnected() {
        return inner.isConnected();
    }

    @Override
    public final int write(long first, int firstBytes, long second, int secondBytes) throws IOException {
        if (!flush()) return 0;
        int taken = encrypt(first, firstBytes, second, secondBytes);
        flush();
        return taken;
    }

    @Override
    public final void awaitRoom(boolean wanted) throws IOException {
        inner.awaitRoom(wanted);
    }

    @Override
    public final boolean flush() throws IOException {
        checkOpen();
        if (outgoingStart == outgoingEnd) return true;
        outgoingStart += inner.write(outgoing + outgoingStart, outgoingEnd - outgoingStart, 0, 0);
        return outgoingStart == outgoingEnd;
    }

    @Override
    public final int unacknowledged() {
        return inner.unacknowledged();
    }

    @Override
    public final Health health(long nowNs) {
        return inner.health(nowNs);
    }

    /** Sends no closing alert: the library's own goodbye frame tells a whole stream from one that was cut. */
    @Override
    public final void close() {
        if (closed) return;
        closed = true;
        inner.close();
        release();
        NativeHeap.free(outgoing);
    }

    /** The outgoing buffer now holds this many bytes of records. */
    final void encrypted(int bytes) {
        outgoingStart = 0;
        outgoingEnd = bytes;
    }

    /** For the handshake: as {@link #flush}, and has the stream become ready once there is room for the rest. */
    final boolean flushOrAwaitRoom() throws IOException {
        boolean flushed = flush();
        inner.awaitRoom(!flushed);
        return flushed;
    }

    final void checkOpen() throws IOException {
        if (closed) throw new IOException("the stream is closed");
    }
}
