package io.rankwire.transport.netty;

import static io.rankwire.transport.netty.Frames.HEADER_BYTES;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.Buffer;
import io.rankwire.transport.netty.socket.Stream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One connection's output that the kernel has not taken: some buffered frames, and then at most one remote write. */
final class FrameWriter {
    /** From this size, gathering a native payload costs less than copying it behind its header. */
    private static final int GATHER_BYTES = 8 << 10;

    private final Stream stream;
    private final Buffers buffers;

    /** Borrowed, or 0. Unsent bytes lie from {@link #start} to {@link #end}. */
    private long buffer;

    private int start;
    private int end;

    // The payload that follows from the user's memory.
    private @Nullable Buffer source;
    private long sourceAddress;
    private int sourceLeft;
    private boolean spoiled;

    FrameWriter(Stream stream, Buffers buffers) {
        this.stream = stream;
        this.buffers = buffers;
    }

    int buffered() {
        return end - start;
    }

    void putHeader(int kind, int length, long word0, long word1, long word2) {
        if (buffer == 0) buffer = buffers.take();
        Frames.putHeader(buffer + end, kind, length, word0, word1, word2);
        end += HEADER_BYTES;
    }

    /** Adds a payload whose memory is free on return. */
    void putPayload(Buffer payload, long offset, int bytes) throws IOException {
        if (bytes >= GATHER_BYTES && payload.address() != 0 && payload.scope().isAlive()) {
            long address = payload.address() + offset;
            int sent = writeBufferAnd(address, bytes);
            Raw.copy(address + sent, buffer + end, bytes - sent);
            end += bytes - sent;
        } else if (bytes > 0) {
            payload.copyTo(offset, buffer + end, bytes);
            end += bytes;
        }
    }

    /** Adds a payload that stays where it is until {@link #flush} returns true. */
    void lendPayload(Buffer payload, long offset, int bytes) {
        source = payload;
        sourceAddress = payload.address() + offset;
        sourceLeft = bytes;
        spoiled = false;
    }

    /** Whether the memory of the last lent payload was closed before all had left, so that filler went instead. */
    boolean spoiled() {
        return spoiled;
    }

    /** Writes until all is with the kernel, and then returns true, or until that has no room. */
    boolean flush() throws IOException {
        while (start < end || sourceLeft > 0) {
            int before = buffered() + sourceLeft;
            spoiled |= source != null && !source.scope().isAlive();
            int sent = spoiled
                    ? writeBufferAnd(buffer, Math.min(sourceLeft, Buffers.BYTES))
                    : writeBufferAnd(sourceAddress, sourceLeft);
            sourceAddress += sent;
            sourceLeft -= sent;
            if (buffered() + sourceLeft == before) return false;
        }
        release();
        return stream.flush();
    }

    /** Drops whatever is left. */
    void release() {
        if (buffer != 0) buffers.give(buffer);
        buffer = 0;
        start = 0;
        end = 0;
        source = null;
        sourceLeft = 0;
    }

    /** Makes one write, and returns how much of the second range it took. */
    private int writeBufferAnd(long address, int bytes) throws IOException {
        int written = stream.write(buffer + start, end - start, address, bytes);
        int own = Math.min(written, end - start);
        start += own;
        return written - own;
    }
}
