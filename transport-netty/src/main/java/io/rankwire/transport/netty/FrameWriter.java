package io.rankwire.transport.netty;

import static io.rankwire.transport.netty.Frames.HEADER_BYTES;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.Buffer;
import io.rankwire.transport.netty.socket.ArrayStream;
import io.rankwire.transport.netty.socket.Stream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One connection's output that the kernel has not taken: some buffered frames, and then at most one remote write. */
final class FrameWriter {
    /** From this size, gathering a native payload costs less than copying it behind its header. */
    private static final int GATHER_BYTES = 8 << 10;

    /** The same for an array, which takes a second system call. */
    private static final int ARRAY_BYTES = 64 << 10;

    private final Stream stream;
    private final Buffers buffers;

    /** Borrowed, or 0. Unsent bytes lie from {@link #start} to {@link #end}. */
    private long buffer;

    private int start;
    private int end;

    // The payload that follows from the user's memory.
    private @Nullable Buffer source;
    /** In native memory, or within an array. */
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
        } else if (bytes >= ARRAY_BYTES && payload instanceof ArrayRegion array && stream instanceof ArrayStream) {
            int sent = writeBufferAnd(array, offset, bytes);
            array.copyTo(offset + sent, buffer + end, bytes - sent);
            end += bytes - sent;
        } else if (bytes > 0) {
            payload.copyTo(offset, buffer + end, bytes);
            end += bytes;
        }
    }

    /** Adds a payload that stays where it is until {@link #flush} returns true. An array needs an {@link ArrayStream}. */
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
            int sent;
            if (spoiled) sent = writeBufferAnd(buffer, Math.min(sourceLeft, Buffers.BYTES));
            else if (source instanceof ArrayRegion array) sent = writeBufferAnd(array, sourceAddress, sourceLeft);
            else sent = writeBufferAnd(sourceAddress, sourceLeft);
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
        return account(stream.write(buffer + start, end - start, address, bytes));
    }

    private int writeBufferAnd(ArrayRegion array, long offset, int bytes) throws IOException {
        return account(((ArrayStream) stream)
                .write(buffer + start, end - start, array.segment().asSlice(offset), bytes));
    }

    private int account(int written) {
        int own = Math.min(written, end - start);
        start += own;
        return written - own;
    }
}
