package io.rankwire.simulator.internal.job;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;

/** Standard output or error of all ranks, which keeps each rank's lines whole. */
final class RankLines {
    /** A longer line is passed on in pieces. */
    private static final int MAX_LINE_BYTES = 1 << 20;

    private final PrintStream target;
    private final boolean tagged;
    private final Map<Integer, ByteArrayOutputStream> unfinished = new TreeMap<>();

    RankLines(PrintStream target, boolean tagged) {
        this.target = target;
        this.tagged = tagged;
    }

    OutputStream of(int rank) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                add(rank, new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                add(rank, bytes, offset, length);
            }
        };
    }

    private synchronized void add(int rank, byte[] bytes, int offset, int length) {
        ByteArrayOutputStream line = unfinished.computeIfAbsent(rank, _ -> new ByteArrayOutputStream());
        for (int i = offset; i < offset + length; i++) {
            line.write(bytes[i]);
            if (bytes[i] == '\n' || line.size() == MAX_LINE_BYTES) pass(rank, line);
        }
    }

    /** Passes on the lines that were never ended. */
    synchronized void finish() {
        unfinished.forEach((rank, line) -> {
            if (line.size() > 0) line.write('\n');
            if (line.size() > 0) pass(rank, line);
        });
    }

    private void pass(int rank, ByteArrayOutputStream line) {
        if (tagged) target.print("[" + rank + "] ");
        target.write(line.toByteArray(), 0, line.size());
        target.flush();
        line.reset();
    }
}
