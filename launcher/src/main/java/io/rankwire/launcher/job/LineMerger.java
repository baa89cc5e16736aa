package io.rankwire.launcher.job;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges the ranks' bytes into one stream of whole lines. Not thread-safe.
 *
 * <p>An unfinished line, such as a prompt, is shown after a moment. Its rank then owns the stream, and the others wait
 * for it to end the line. Only if it takes too long is the line broken for it.
 *
 * <p>A carriage return ends a line too, so that a progress bar holds up nobody. Bars then overwrite each other, but a
 * line with a newline is put below them.
 */
final class LineMerger {
    /** Stands for {@code jrun} itself, whose lines have no tag. */
    static final int LAUNCHER = Integer.MAX_VALUE;

    static final long PROMPT_NS = 80_000_000;
    static final long SILENT_OWNER_NS = 1_000_000_000;
    private static final long MAX_WAIT_NS = 5_000_000_000L;
    private static final int LONG_LINE_BYTES = 1 << 20;
    private static final int MAX_HELD_BYTES = 32 << 20;
    private static final int NOBODY = -1;

    private static final class Held extends ByteArrayOutputStream {
        long sinceNs;

        /** The length of its whole lines. */
        int whole;

        byte[] bytes() {
            return buf;
        }

        void drop(int bytes) {
            System.arraycopy(buf, bytes, buf, 0, count - bytes);
            count -= bytes;
            whole = 0;
        }
    }

    private final OutputStream out;
    private final boolean tagged;
    private final Map<Integer, Held> held = new LinkedHashMap<>();
    private final BitSet ended = new BitSet();
    private int owner = NOBODY;
    private long ownerActiveNs;

    /** The rank whose carriage return was the last byte. */
    private int returned = NOBODY;

    /** {@code out} should be buffered; it is flushed after each call. */
    LineMerger(OutputStream out, boolean tagged) {
        this.out = out;
        this.tagged = tagged;
    }

    void write(int rank, byte[] bytes, long nowNs) throws IOException {
        Held text = held.computeIfAbsent(rank, _ -> new Held());
        if (text.size() == 0) text.sinceNs = nowNs;
        int last = bytes.length;
        if (last > 0 && bytes[last - 1] == '\r') last--; // Its newline may follow.
        while (last > 0 && !endsLine(bytes[last - 1])) last--;
        if (last > 0) text.whole = text.size() + last;
        text.writeBytes(bytes);
        tick(nowNs);
    }

    void end(int rank, long nowNs) throws IOException {
        ended.set(rank);
        tick(nowNs);
    }

    /** A rank that has ended starts anew. */
    void resume(int rank) {
        ended.clear(rank);
    }

    /** Whether {@link #tick} has anything to come back for. */
    boolean isHolding() {
        return !held.isEmpty();
    }

    void tick(long nowNs) throws IOException {
        if (owner != NOBODY) serveOwner(nowNs);
        if (owner == NOBODY) {
            for (var entry : held.entrySet()) emit(entry.getKey(), entry.getValue(), entry.getValue().whole, nowNs);
            held.values().removeIf(text -> text.size() == 0);
            for (int rank : List.copyOf(held.keySet())) showUnfinished(rank, nowNs);
        }
        held.values().removeIf(text -> text.size() == 0);
        out.flush();
    }

    private void serveOwner(long nowNs) throws IOException {
        Held own = held.get(owner);
        if (own != null) emit(owner, own, own.whole > 0 ? own.whole : own.size(), nowNs);
        held.values().removeIf(text -> text.size() == 0);
        if (owner == NOBODY || held.isEmpty()) return;
        long bytes = held.values().stream().mapToLong(Held::size).sum();
        boolean overdue = held.values().stream().anyMatch(text -> nowNs - text.sinceNs > MAX_WAIT_NS);
        if (ended.get(owner)
                || nowNs - ownerActiveNs > SILENT_OWNER_NS
                || overdue
                || bytes > MAX_HELD_BYTES
                || held.containsKey(LAUNCHER)) {
            breakLine();
        }
    }

    private void showUnfinished(int rank, long nowNs) throws IOException {
        Held text = held.get(rank);
        if (text == null || (owner != NOBODY && !ended.get(owner))) return;
        if (!ended.get(rank) && nowNs - text.sinceNs < PROMPT_NS && text.size() < LONG_LINE_BYTES) return;
        if (owner != NOBODY) breakLine();
        emit(rank, text, text.size(), nowNs);
    }

    private void breakLine() throws IOException {
        out.write('\n');
        owner = NOBODY;
        returned = NOBODY;
    }

    private static boolean endsLine(byte character) {
        return character == '\n' || character == '\r';
    }

    /** Where the first line ends, or the text if none does. */
    private static int endOfLine(byte[] text, int start, int limit) {
        int end = start + 1;
        while (end < limit && !endsLine(text[end - 1])) end++;
        return end < limit && text[end - 1] == '\r' && text[end] == '\n' ? end + 1 : end;
    }

    private void emit(int rank, Held text, int bytes, long nowNs) throws IOException {
        byte[] buffer = text.bytes();
        if (bytes > 0 && returned != NOBODY && returned != rank && buffer[endOfLine(buffer, 0, bytes) - 1] == '\n')
            breakLine();
        for (int start = 0, end; start < bytes; start = end) {
            end = tagged ? endOfLine(buffer, start, bytes) : bytes;
            boolean onlyEnds =
                    end - start == 1 && (buffer[start] == '\r' || (buffer[start] == '\n' && returned == rank));
            if (tagged && owner != rank && rank != LAUNCHER && !onlyEnds)
                out.write(("[" + rank + "] ").getBytes(StandardCharsets.US_ASCII));
            out.write(buffer, start, end - start);
            owner = endsLine(buffer[end - 1]) ? NOBODY : rank;
            returned = buffer[end - 1] == '\r' ? rank : NOBODY;
            ownerActiveNs = nowNs;
            text.sinceNs = nowNs;
        }
        if (bytes > 0) text.drop(bytes);
    }
}
