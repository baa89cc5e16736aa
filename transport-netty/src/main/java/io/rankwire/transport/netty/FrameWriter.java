package io.rankwire.transport.netty;

import static io.rankwire.transport.netty.Frames.HEADER_BYTES;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.spi.Buffer;
import io.rankwire.transport.netty.Chunks.Chunk;
import io.rankwire.transport.netty.socket.ArrayStream;
import io.rankwire.transport.netty.socket.Stream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Objects;

/** Puts one lane's frames into its {@link ReplayBuffer}, and moves them from there to whichever connection it has. */
final class FrameWriter {
    /** From this size, a native payload is sent first and copied afterwards, while the peer is reading it. */
    private static final int GATHER_BYTES = 8 << 10;

    /** The same for an array, which takes a second system call. */
    private static final int ARRAY_BYTES = 64 << 10;

    private final ReplayBuffer replay;
    private final ReplayBuffer.Cursor sent;
    private final FrameReader reader;

    /** The position in the peer's stream that the last header acknowledged. */
    long told;

    /** Each header acknowledges all that {@code reader} has received. */
    FrameWriter(ReplayBuffer replay, FrameReader reader) {
        this.replay = replay;
        this.sent = replay.sent;
        this.reader = reader;
    }

    long unsent() {
        return replay.end() - sent.position;
    }

    /** Adds a header whose payload, if it has one, is lent next. */
    void putHeader(int kind, int length, long word0, long word1) {
        Frames.putHeader(replay.claim(HEADER_BYTES), kind, length, reader.received, word0, word1, 0);
        commit(HEADER_BYTES);
    }

    /** Adds a frame whose payload is free on return. It is added even if the stream fails. */
    void putData(Stream stream, long word0, long word1, long word2, Buffer payload, long offset, int bytes)
            throws IOException {
        long frame = replay.claim(HEADER_BYTES + bytes);
        Frames.putHeader(frame, Frames.DATA, bytes, reader.received, word0, word1, word2);
        if (bytes < GATHER_BYTES || unsent() > 0 || !goesInPlace(stream, payload, bytes)) {
            if (bytes > 0) payload.copyTo(offset, frame + HEADER_BYTES, bytes);
            commit(HEADER_BYTES + bytes);
            return;
        }
        commit(HEADER_BYTES + bytes);
        try {
            for (int done = 0, written = 1; done < HEADER_BYTES + bytes && written > 0; done += written) {
                int own = Math.min(done, HEADER_BYTES);
                written = write(
                        stream, frame + own, HEADER_BYTES - own, payload, offset + done - own, bytes - done + own);
                sent.advance(written);
            }
        } finally {
            payload.copyTo(offset, frame + HEADER_BYTES, bytes);
        }
    }

    /**
     * Writes until all is with the kernel, and then returns true, or until that has no room.
     *
     * @throws ProtocolException if bytes that have to be sent again no longer exist
     */
    boolean flush(Stream stream) throws IOException {
        while (sent.position < replay.end()) {
            int written = writeSome(stream);
            if (written == 0) return false;
            sent.advance(written);
        }
        return stream.flush();
    }

    private void commit(int bytes) {
        replay.commit(bytes);
        told = reader.received;
    }

    /** Makes one write: the rest of a chunk or its bytes up to a loan, and then the next chunk or that loan. */
    private int writeSome(Stream stream) throws IOException {
        Chunk chunk = sent.chunk;
        Loan loan = sent.loan;
        long copiedEnd = loan == null ? replay.end() : loan.start;
        long address = chunk.address + sent.offset;
        int bytes = (int) Math.max(0, Math.min(copiedEnd - sent.position, chunk.filled - sent.offset));
        long after = sent.position + bytes;
        if (after < copiedEnd) {
            Chunk next = Objects.requireNonNull(chunk.next);
            return stream.write(address, bytes, next.address, (int) Math.min(next.filled, copiedEnd - after));
        }
        if (loan == null) return stream.write(address, bytes, 0, 0);

        Buffer source = Objects.requireNonNull(loan.source);
        int left = (int) (loan.end - after);
        if (source.scope().isAlive())
            return write(stream, address, bytes, source, loan.offset + after - loan.start, left);
        if (loan.passed && !loan.spoiled)
            throw new ProtocolException("the memory of an unfinished send was closed, and cannot be sent again");
        loan.spoiled = true;
        return stream.write(address, bytes, chunk.address, Math.min(left, chunk.capacity));
    }

    private static boolean goesInPlace(Stream stream, Buffer payload, int bytes) {
        if (payload instanceof ArrayRegion) return bytes >= ARRAY_BYTES && stream instanceof ArrayStream;
        return payload instanceof Region region && Regions.isPlain(region) && region.alive();
    }

    /** An array needs an {@link ArrayStream}. */
    private static int write(Stream stream, long own, int ownBytes, Buffer payload, long offset, int bytes)
            throws IOException {
        return payload instanceof ArrayRegion array
                ? ((ArrayStream) stream).write(own, ownBytes, array.segment().asSlice(offset), bytes)
                : stream.write(own, ownBytes, payload.address() + offset, bytes);
    }
}
