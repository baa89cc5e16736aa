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
 * Cuts one lane's input into frames, and steers remote writes into the user's memory. A connection may end at any byte,
 * and the next goes on from there.
 *
 * <p>Once a long frame's header is in, reads stop at the end of the next header. So a long payload is never moved
 * within the buffer, and little of a remote write passes through it.
 */
final class FrameReader {
    /** How much is read when nothing is known of what comes. */
    private static final int BLIND_BYTES = 16 << 10;

    private static final int READS_PER_POLL = 8;

    private final int peer;
    private final Buffers buffers;
    private final Exposures exposures;

    /** Borrowed, or 0. Unconsumed bytes lie from {@link #start} to {@link #end}. */
    private long buffer;

    private int start;
    private int end;

    /** The length of the incomplete frame at {@link #start}, with its header; 0 if the header is not in. */
    private int frameBytes;

    // The remote write that is under way.
    private long writeKey;
    private long writeAddress;
    private int writeLeft;

    private boolean welcome;
    private boolean stopped;

    /** How many bytes it has read, from all connections. */
    long received;

    /** The position whose acknowledgement the peer is waiting for. */
    long awaited;

    /** From the peer's last header. */
    int acknowledged;

    FrameReader(int peer, Buffers buffers, Exposures exposures) {
        this.peer = peer;
        this.buffers = buffers;
        this.exposures = exposures;
    }

    /**
     * Returns how many reads brought bytes. Every whole frame is delivered before it throws.
     *
     * @throws ProtocolException if the stream is over, and not just the connection
     */
    int read(Stream stream, FrameSink sink) throws IOException {
        if (buffer == 0) buffer = buffers.take();
        welcome = true;
        try {
            int reads = 0;
            while (reads < READS_PER_POLL && welcome && !stopped) {
                boolean direct = writeLeft > 0 && exposures.permits(writeKey, writeAddress, writeLeft);
                int wanted = direct ? writeLeft : makeRoom();
                int got = direct ? readWrite(stream) : stream.read(buffer + end, wanted);
                if (got == Stream.END) throw new EOFException("the peer closed the connection");
                if (got == 0) break;
                reads++;
                received += got;
                if (direct) {
                    onPlaced(got);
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

    boolean isInWrite() {
        return writeLeft > 0;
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
    private int readWrite(Stream stream) throws IOException {
        ArrayRegion array = exposures.arrayOf(writeKey);
        if (array == null) return stream.read(writeAddress, writeLeft);
        return ((ArrayStream) stream).read(array.segment().asSlice(writeAddress - Regions.origin(array)), writeLeft);
    }

    /** Returns how many bytes to read at {@link #end}. */
    private int makeRoom() {
        int held = end - start;
        int wanted = frameBytes > BLIND_BYTES ? frameBytes + HEADER_BYTES - held : BLIND_BYTES;
        if (held <= HEADER_BYTES || end + wanted > Buffers.BYTES) {
            if (held > 0) Raw.copy(buffer + start, buffer, held);
            start = 0;
            end = held;
        }
        return wanted;
    }

    private void consume(FrameSink sink) throws ProtocolException {
        frameBytes = 0;
        while (!stopped) {
            if (writeLeft > 0) placeBuffered();
            if (end - start < HEADER_BYTES) return;
            long header = buffer + start;
            int kindAndLength = Raw.getInt(header + Frames.KIND_AND_LENGTH);
            int kind = kindAndLength >>> Frames.LENGTH_BITS;
            int length = kindAndLength & ((1 << Frames.LENGTH_BITS) - 1);
            if (length > Frames.limitOf(kind)) {
                throw new ProtocolException("the peer sent a frame of kind " + kind + " and " + length + " bytes");
            }
            acknowledged = Raw.getInt(header + Frames.ACKNOWLEDGED);
            long word0 = Raw.getLong(header + Frames.WORD0);
            long word1 = Raw.getLong(header + Frames.WORD1);
            if (kind == Frames.DATA) {
                if (end - start < HEADER_BYTES + length) {
                    frameBytes = HEADER_BYTES + length;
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

    private void onOwnFrame(int kind, int length, long word0, long word1) throws ProtocolException {
        switch (kind) {
            case Frames.QUERY -> awaited = received;
            case Frames.RECEIPT -> {}
            case Frames.END ->
                throw new ProtocolException(
                        word0 == Frames.GIVEN_UP ? Frames.GIVEN_UP_TEXT : "the peer closed the connection");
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
        onPlaced(bytes);
    }

    private void onPlaced(int bytes) {
        writeAddress += bytes;
        writeLeft -= bytes;
        if (writeLeft == 0) awaited = received;
    }
}
