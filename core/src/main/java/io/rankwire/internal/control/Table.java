package io.rankwire.internal.control;

import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;

/**
 * All ranks' contributions to an exchange, each cut out when it is asked for. Neighbours that say the same make a run,
 * which has one entry. The bytes may be a mapping that a host's ranks share. Thread-safe.
 *
 * <pre>
 * | runs 4 |   then for each run   | rank after its last 4 | end of its entry 4 |   and then the entries
 * </pre>
 *
 * It travels with each run's number of ranks and of bytes in place of those ends, since these deflate to almost nothing.
 */
final class Table extends AbstractList<byte[]> implements RandomAccess {
    private static final int INDEX = Integer.BYTES;
    private static final int ENTRY_END = Integer.BYTES;
    static final int RUN_BYTES = 2 * Integer.BYTES;

    @SuppressWarnings("ArrayRecordComponent")
    private record Run(int first, int end, byte[] entry) {}

    private final ByteBuffer bytes;
    private final int runs;
    private final int size;
    /** Readers go through the ranks in order. Threads may race on it. */
    private Run latest = new Run(0, 0, new byte[0]);

    Table(ByteBuffer bytes) throws ProtocolException {
        this.bytes = bytes;
        runs = runsOf(bytes);
        if (entryEnd(runs - 1) != bytes.limit()) throw new ProtocolException("a table does not fit its frame");
        size = rankEnd(runs - 1);
    }

    /** As it travels. */
    @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
    static byte[] encode(byte[][] contributions) {
        int runs = 0;
        for (int rank = 0; rank < contributions.length; rank++) runs += endsRun(contributions, rank) ? 1 : 0;
        ByteBuffer index = ByteBuffer.allocate(INDEX + runs * RUN_BYTES).putInt(runs);
        var entries = new ByteArrayOutputStream();
        for (int rank = 0, first = 0; rank < contributions.length; rank++) {
            if (!endsRun(contributions, rank)) continue;
            entries.writeBytes(contributions[rank]);
            index.putInt(rank + 1 - first).putInt(contributions[rank].length);
            first = rank + 1;
        }
        return ByteBuffer.allocate(index.capacity() + entries.size())
                .put(index.array())
                .put(entries.toByteArray())
                .array();
    }

    /** Turns a table that has travelled into one that can be looked up, in place, and returns it. */
    static byte[] index(byte[] travelled) throws ProtocolException {
        ByteBuffer table = ByteBuffer.wrap(travelled);
        int end = INDEX + runsOf(table) * RUN_BYTES;
        for (int at = INDEX, rankEnd = 0, entryEnd = end; at < end; at += RUN_BYTES) {
            rankEnd += table.getInt(at);
            entryEnd += table.getInt(at + ENTRY_END);
            table.putInt(at, rankEnd).putInt(at + ENTRY_END, entryEnd);
        }
        return travelled;
    }

    /** The ranks of a run may get the same array, which must not be changed. */
    @Override
    public byte[] get(int rank) {
        Run run = latest;
        if (rank < run.first || rank >= run.end) latest = run = find(rank);
        return run.entry;
    }

    @Override
    public int size() {
        return size;
    }

    private Run find(int rank) {
        if (rank < 0 || rank >= size) throw new IndexOutOfBoundsException(rank);
        int low = 0;
        for (int high = runs - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (rankEnd(middle) <= rank) low = middle + 1;
            else high = middle;
        }
        int start = low == 0 ? INDEX + runs * RUN_BYTES : entryEnd(low - 1);
        byte[] entry = new byte[entryEnd(low) - start];
        bytes.get(start, entry);
        return new Run(low == 0 ? 0 : rankEnd(low - 1), rankEnd(low), entry);
    }

    private int rankEnd(int run) {
        return bytes.getInt(INDEX + run * RUN_BYTES);
    }

    private int entryEnd(int run) {
        return bytes.getInt(INDEX + run * RUN_BYTES + ENTRY_END);
    }

    private static int runsOf(ByteBuffer table) throws ProtocolException {
        int runs = table.limit() < INDEX ? 0 : table.getInt(0);
        if (runs < 1 || runs > (table.limit() - INDEX) / RUN_BYTES)
            throw new ProtocolException("a table's index does not fit its frame");
        return runs;
    }

    private static boolean endsRun(byte[][] contributions, int rank) {
        return rank + 1 == contributions.length || !Arrays.equals(contributions[rank], contributions[rank + 1]);
    }
}
