package io.rankwire.transport.netty;

import static io.rankwire.transport.netty.Frames.HEADER_BYTES;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.Regions;
import io.rankwire.spi.FrameSink;
import io.rankwire.transport.netty.socket.ArrayStream;
import io.rankwire.transport.netty.socket.Stream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * Cuts one connection's input into frames, and steers remote writes into the user's memory.
 *
 * <p>Once a long frame's header is in, reads stop at the end of the next header. So a long payload is never moved
 * within the buffer, and little of a remote write passes through it.
 */
final class FrameReader {
    /** How much is read when nothing is known of what comes. */
    private static final int BLIND_BYTES = 16 << 10;

    private static final int READS_PER_POLL = 8;

    private final int peer;
    private final Stream stream;
    private final Buffers buffers;
    private final Exposures exposures;

    /** Borrowed, or 0. Unconsumed bytes lie from {@link #start} to {@link #end}. */
    private long buffer;

    private int start;
    private int end;

    /** The length of the incomplete frame at {@link #start}, with its header; 0 if the header is not in. */
    private int awaited;

    // The remote write that is under way.
    private long writeKey;
    private long writeAddress;
    private int writeLeft;

    private boolean welcome;
    private boolean stopped;

    /** The number in the peer's last query, and in its last receipt. */
    long queried;

    long receipted;

    FrameReader(int peer, Stream stream, Buffers buffers, Exposures exposures) {
        this.peer = peer;
        this.stream = stream;
        this.buffers = buffers;
        this.exposures = exposures;
    }

    /** Returns how many reads brought bytes. Every whole frame is delivered before it throws. */
    int read(FrameSink sink) throws IOException {
        if (buffer == 0) buffer = buffers.take();
        welcome = true;
        try {
            int reads = 0;
            while (reads < READS_PER_POLL && welcome && !stopped) {
                boolean direct = writeLeft > 0 && exposures.permits(writeKey, writeAddress, writeLeft);
                int wanted = direct ? writeLeft : makeRoom();
                int got = direct ? readWrite() : stream.read(buffer + end, wanted);
                if (got == Stream.END) throw new EOFException("the peer closed the connection");
                if (got == 0) break;
                reads++;
                if (direct) {
                    writeAddress += got;
                    writeLeft -= got;
                } else {
                    end += got;
                    consume(sink);
                }
                if (got < wanted) break;
            }
            return reads;
        } finally {
            if (start == end || stopped) release();
        }
    }

    /** Ends delivery, even from within the sink. */
    void stop() {
        stopped = true;
    }

    /** Not from within the sink. */
    void release() {
        if (buffer != 0) buffers.give(buffer);
        buffer = 0;
        start = 0;
        end = 0;
    }

    /** Reads the rest of a remote write into its place. An array is exposed only where the stream takes one. */
    private int readWrite() throws IOException {
        ArrayRegion array = exposures.arrayOf(writeKey);
        if (array == null) return stream.read(writeAddress, writeLeft);
        return ((ArrayStream) stream).read(array.segment().asSlice(writeAddress - Regions.origin(array)), writeLeft);
    }

    /** Returns how many bytes to read at {@link #end}. */
    private int makeRoom() {
        int held = end - start;
        int wanted = awaited > BLIND_BYTES ? awaited + HEADER_BYTES - held : BLIND_BYTES;
        if (held <= HEADER_BYTES || end + wanted > Buffers.BYTES) {
            if (held > 0) Raw.copy(buffer + start, buffer, held);
            start = 0;
            end = held;
        }
        return wanted;
    }

    private void consume(FrameSink sink) throws ProtocolException {
        awaited = 0;
        while (!stopped) {
            if (writeLeft > 0) placeBuffered();
            if (end - start < HEADER_BYTES) return;
            long header = buffer + start;
            int length = Raw.getInt(header + Frames.LENGTH);
            int kind = Raw.getInt(header + Frames.KIND);
            if (length < 0 || length > Frames.limitOf(kind)) {
                throw new ProtocolException("the peer sent a frame of kind " + kind + " and " + length + " bytes");
            }
            long word0 = Raw.getLong(header + Frames.WORD0);
            long word1 = Raw.getLong(header + Frames.WORD1);
            if (kind == Frames.DATA) {
                if (end - start < HEADER_BYTES + length) {
                    awaited = HEADER_BYTES + length;
                    return;
                }
                start += HEADER_BYTES + length;
                welcome &= sink.onFrame(
                        peer, word0, word1, Raw.getLong(header + Frames.WORD2), header + HEADER_BYTES, length);
            } else {
                start += HEADER_BYTES;
                onOwnFrame(kind, length, word0, word1);
            }
        }
    }

    private void onOwnFrame(int kind, int length, long word0, long word1) {
        switch (kind) {
            case Frames.QUERY -> queried = word0;
            case Frames.RECEIPT -> receipted = word0;
            default -> {
                writeKey = word0;
                writeAddress = word1;
                writeLeft = length;
            }
        }
    }

    /** Takes the bytes of a remote write that came through the buffer, and drops them if their range is not exposed. */
    private void placeBuffered() {
        int bytes = Math.min(writeLeft, end - start);
        ArrayRegion array = exposures.arrayOf(writeKey);
        // The key is spoilt, or the tail of a write that began outside the range would count as inside.
        if (!exposures.permits(writeKey, writeAddress, writeLeft)) writeKey = -1;
        else if (array != null) array.copyFrom(writeAddress - Regions.origin(array), buffer + start, bytes);
        else Raw.copy(buffer + start, writeAddress, bytes);
        start += bytes;
        writeAddress += bytes;
        writeLeft -= bytes;
    }
}
