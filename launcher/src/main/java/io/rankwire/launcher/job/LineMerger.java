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

    /** {@code out} should be buffered; it is flushed after each call. */
    LineMerger(OutputStream out, boolean tagged) {
        this.out = out;
        this.tagged = tagged;
    }

    void write(int rank, byte[] bytes, long nowNs) throws IOException {
        Held text = held.computeIfAbsent(rank, _ -> new Held());
        if (text.size() == 0) text.sinceNs = nowNs;
        int last = bytes.length;
        while (last > 0 && bytes[last - 1] != '\n') last--;
        if (last > 0) text.whole = text.size() + last;
        text.writeBytes(bytes);
        tick(nowNs);
    }

    void end(int rank, long nowNs) throws IOException {
        ended.set(rank);
        tick(nowNs);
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
    }

    private void emit(int rank, Held text, int bytes, long nowNs) throws IOException {
        byte[] buffer = text.bytes();
        for (int start = 0, end; start < bytes; start = end) {
            end = tagged ? start + 1 : bytes;
            while (end < bytes && buffer[end - 1] != '\n') end++;
            if (tagged && owner != rank && rank != LAUNCHER)
                out.write(("[" + rank + "] ").getBytes(StandardCharsets.US_ASCII));
            out.write(buffer, start, end - start);
            owner = buffer[end - 1] == '\n' ? NOBODY : rank;
            ownerActiveNs = nowNs;
            text.sinceNs = nowNs;
        }
        if (bytes > 0) text.drop(bytes);
    }
}
