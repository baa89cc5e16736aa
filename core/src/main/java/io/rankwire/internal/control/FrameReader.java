package io.rankwire.internal.control;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into {@link Frame}s, on one thread. A full heap only delays it: see {@link Shortage}. After a
 * time-out it goes on where it was.
 *
 * <p>An error from within the stream is passed on, since nobody can tell how much it had read. A socket allocates only
 * when a read is longer than all before it, so all reads have one length.
 */
final class FrameReader {
    private static final int BUFFER_BYTES = 8 << 10;
    private static final int RANK_OFFSET = 1;
    private static final int VALUE_OFFSET = 5;
    private static final int BYTES_OFFSET = 9;
    private static final Frame.Kind[] KINDS = Frame.Kind.values();
    private static final byte[] EMPTY = {};

    private final InputStream stream;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int start;
    private int end;

    // The frame that is arriving.
    private final ByteBuffer header = ByteBuffer.allocate(Frame.HEADER_BYTES);
    private byte[] body = EMPTY;
    private int filled;

    FrameReader(InputStream stream) {
        this.stream = stream;
    }

    /** The next frame, or null at a clean end. Memory follows the bytes that arrive, not the length that is claimed. */
    @Nullable
    Frame read() throws IOException {
        if (header.position() == 0 && !fill()) return null;
        while (header.hasRemaining()) {
            demandMore();
            header.put(buffer[start++]);
        }
        int kind = header.get(0) & 0xff;
        if (kind >= KINDS.length) throw new ProtocolException("unknown kind of frame " + kind);
        int bytes = header.getInt(BYTES_OFFSET);
        if (bytes < 0 || bytes > Frame.MAX_BODY_BYTES) {
            throw new ProtocolException("a frame of " + bytes + " bytes; the limit is " + Frame.MAX_BODY_BYTES);
        }
        readBody(bytes);
        for (int attempt = 0; ; attempt++) {
            try {
                var frame = new Frame(KINDS[kind], header.getInt(RANK_OFFSET), header.getInt(VALUE_OFFSET), body);
                header.clear();
                body = EMPTY;
                filled = 0;
                return frame;
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, attempt);
            }
        }
    }

    private void readBody(int bytes) throws IOException {
        while (filled < bytes) {
            demandMore();
            if (filled == body.length) body = grow(body, Math.min(bytes, Math.max(BUFFER_BYTES, 2 * filled)));
            int piece = Math.min(end - start, body.length - filled);
            System.arraycopy(buffer, start, body, filled, piece);
            start += piece;
            filled += piece;
        }
    }

    private static byte[] grow(byte[] body, int bytes) {
        for (int attempt = 0; ; attempt++) {
            try {
                byte[] longer = new byte[bytes];
                System.arraycopy(body, 0, longer, 0, body.length);
                return longer;
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, attempt);
            }
        }
    }

    private void demandMore() throws IOException {
        if (!fill()) throw new ProtocolException("a frame was cut short");
    }

    private boolean fill() throws IOException {
        if (start < end) return true;
        end = Math.max(0, stream.read(buffer, 0, BUFFER_BYTES));
        start = 0;
        return end > 0;
    }
}
