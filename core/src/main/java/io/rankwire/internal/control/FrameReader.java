package io.rankwire.internal.control;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into {@link Frame}s, on one thread. A full heap only delays it: see {@link Shortage}.
 *
 * <p>An error from within the stream is passed on, since nobody can tell how much it had read. A socket allocates only
 * when a read is longer than all before it, so all reads have one length.
 */
final class FrameReader {
    private static final int BUFFER_BYTES = 8 << 10;
    private static final Frame.Kind[] KINDS = Frame.Kind.values();
    private static final byte[] EMPTY = {};

    private final InputStream stream;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int start;
    private int end;

    FrameReader(InputStream stream) {
        this.stream = stream;
    }

    /** The next frame, or null at a clean end. Memory follows the bytes that arrive, not the length that is claimed. */
    @Nullable
    Frame read() throws IOException {
        if (!fill()) return null;
        int kind = buffer[start++] & 0xff;
        if (kind >= KINDS.length) throw new ProtocolException("unknown kind of frame " + kind);
        int rank = readInt();
        int value = readInt();
        int bytes = readInt();
        if (bytes < 0 || bytes > Frame.MAX_BODY_BYTES) {
            throw new ProtocolException("a frame of " + bytes + " bytes; the limit is " + Frame.MAX_BODY_BYTES);
        }
        byte[] body = readBody(bytes);
        for (int attempt = 0; ; attempt++) {
            try {
                return new Frame(KINDS[kind], rank, value, body);
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, attempt);
            }
        }
    }

    private byte[] readBody(int bytes) throws IOException {
        byte[] body = EMPTY;
        for (int filled = 0; filled < bytes; ) {
            demandMore();
            if (filled == body.length) body = grow(body, Math.min(bytes, Math.max(BUFFER_BYTES, 2 * filled)));
            int piece = Math.min(end - start, body.length - filled);
            System.arraycopy(buffer, start, body, filled, piece);
            start += piece;
            filled += piece;
        }
        return body;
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

    private int readInt() throws IOException {
        int value = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
            demandMore();
            value = value << 8 | (buffer[start++] & 0xff);
        }
        return value;
    }

    private void demandMore() throws IOException {
        if (!fill()) throw new ProtocolException("a frame was cut short");
    }

    private boolean fill() throws IOException {
        if (start < end) return true;
        start = 0;
        end = Math.max(0, stream.read(buffer, 0, BUFFER_BYTES));
        return end > 0;
    }
}
