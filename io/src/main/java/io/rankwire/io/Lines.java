package io.rankwire.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Spliterators;
import java.util.function.Consumer;

/**
 * One rank's lines of a UTF-8 file, for one thread at a time. The bytes after any byte-order mark are divided evenly, and
 * a line belongs to the rank whose share has its first byte. It ends with LF, CR LF, CR or the file.
 */
final class Lines extends Spliterators.AbstractSpliterator<String> {
    static final int MAX_LINE_BYTES = 256 << 20;

    private static final int READ_BYTES = 256 << 10;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final Team team;
    private final Handle handle;
    private final long size;
    private final long shareEnd;
    private final CharsetDecoder decoder = UTF_8.newDecoder();

    /** It holds the file's bytes from {@link #base} on, up to index {@link #limit}. The next line starts at {@link #next}. */
    private byte[] buffer = {};

    private long base;
    private int limit;
    private int next;

    /** Whether {@link #next} is still the last byte of the share before, and so in another rank's line. */
    private boolean inOthersLine;

    /** Of the line that was found last: all its bytes ORed, which is negative unless they are ASCII. */
    private int bits;

    Lines(Team team, Handle handle, long size) throws IOException {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.team = team;
        this.handle = handle;
        this.size = size;
        byte[] head = new byte[(int) Math.min(size, BYTE_ORDER_MARK.length)];
        handle.read(0, ByteBuffer.wrap(head));
        if (head.length >= 2 && (head[0] ^ head[1]) == 1 && (head[0] | 1) == -1)
            throw new IOException("malformed UTF-8 at offset 0: it begins as UTF-16 does; save it as UTF-8");
        long first = Arrays.equals(head, BYTE_ORDER_MARK) ? head.length : 0;
        long shareStart = first + shares(size - first, team.comm.rank());
        shareEnd = first + shares(size - first, team.comm.rank() + 1);
        inOthersLine = shareStart > first;
        base = inOthersLine ? shareStart - 1 : shareStart;
    }

    @Override
    public boolean tryAdvance(Consumer<? super String> action) {
        String line;
        try {
            if (inOthersLine) skipOthersLine();
            if (base + next >= shareEnd) return false;
            int length = findEnd();
            line = decode(length);
            next += length;
            skipEnding();
        } catch (IOException e) {
            throw new UncheckedIOException(team.failedHere(FileCall.LINES.toString(), e));
        }
        action.accept(line);
        return true;
    }

    private long shares(long bytes, int ranks) {
        return bytes / team.comm.size() * ranks + Math.min(ranks, bytes % team.comm.size());
    }

    /** Keeps none of it, and looks no further than this rank's share. */
    private void skipOthersLine() throws IOException {
        while (base + next < shareEnd && hasByte(0) && buffer[next] != '\n' && buffer[next] != '\r') next++;
        if (base + next < shareEnd) skipEnding();
        inOthersLine = false;
    }

    /** Brings the next line into the buffer, and returns its length. */
    private int findEnd() throws IOException {
        int length = 0;
        bits = 0;
        while (length <= MAX_LINE_BYTES && hasByte(length)) {
            byte[] bytes = buffer;
            int at = next + length;
            int seen = bits;
            while (at < limit && bytes[at] != '\n' && bytes[at] != '\r') seen |= bytes[at++];
            bits = seen;
            length = at - next;
            if (at < limit) break;
        }
        if (length <= MAX_LINE_BYTES) return length;
        throw new IOException(
                "the line at offset " + (base + next) + " is longer than the limit of " + MAX_LINE_BYTES + " bytes");
    }

    private void skipEnding() throws IOException {
        if (hasByte(0) && buffer[next++] == '\r' && hasByte(0) && buffer[next] == '\n') next++;
    }

    private String decode(int length) throws IOException {
        if (bits >= 0) return new String(buffer, next, length, ISO_8859_1);
        ByteBuffer bytes = ByteBuffer.wrap(buffer, next, length);
        CharBuffer chars = CharBuffer.allocate(length);
        if (decoder.reset().decode(bytes, chars, true).isError())
            throw new IOException("malformed UTF-8 at offset " + (base + bytes.position()));
        return chars.flip().toString();
    }

    /** Whether the file has a byte so far past {@link #next}, which is at most the first that has not been read. */
    private boolean hasByte(int ahead) throws IOException {
        if (next + ahead < limit) return true;
        if (base + limit == size) return false;
        int kept = limit - next;
        int wanted = (int) Math.min(READ_BYTES, size - base - limit);
        byte[] old = buffer;
        boolean grows = kept + wanted > old.length;
        if (grows) buffer = new byte[Math.min(2 * kept, MAX_LINE_BYTES) + wanted];
        if (next > 0 || grows) System.arraycopy(old, next, buffer, 0, kept);
        base += next;
        next = 0;
        limit = kept;
        handle.read(base + kept, ByteBuffer.wrap(buffer, kept, wanted));
        limit += wanted;
        return true;
    }
}
