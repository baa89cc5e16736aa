package io.rankwire.internal.status;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one rank is doing at one moment.
 *
 * @param waits the oldest first
 * @param notes about its other threads and its unreceived messages; without waits, the first says what it does
 * @param awaited every rank that could get it going again; empty if that is not known
 * @param block null unless nothing but a frame or a chunk from those ranks can, or one of its own idle threads
 * @param mark changes whenever it gets anywhere
 * @param counts the frames that could end a wait, by peer
 */
public record Snapshot(
        List<Wait> waits,
        List<String> notes,
        BitSet awaited,
        @Nullable Block block,
        long mark,
        Map<Integer, Count> counts) {
    /** How a note starts that tells of a message which nearly fits a receive. */
    public static final String NEAR_MISS = "near miss: ";

    /** Users' names are cut to this, which also keeps them within {@link DataOutputStream#writeUTF}. */
    private static final int MAX_TEXT = 400;

    /**
     * One thread's wait, or a future's.
     *
     * @param caller the user's line of code, or nothing
     */
    public record Wait(String call, String caller, long waitedNs, BitSet awaited) {}

    /**
     * What else could free a rank that is blocked.
     *
     * @param senders its other threads that might still send
     * @param breakable whether it can give up a wait
     */
    public record Block(List<String> senders, boolean breakable) {}

    /** Frames to and from one peer. */
    public record Count(long sent, long received) {
        static final Count NONE = new Count(0, 0);
    }

    /** A rank of which only this much can be said. */
    public static Snapshot of(String activity) {
        return of(activity, List.of());
    }

    public static Snapshot of(String activity, List<String> details) {
        return new Snapshot(
                List.of(),
                Stream.concat(Stream.of(activity), details.stream()).toList(),
                new BitSet(),
                null,
                0,
                Map.of());
    }

    /** A rank that waits for ranks which it cannot name. */
    public static Snapshot of(Wait wait) {
        return new Snapshot(List.of(wait), List.of(), new BitSet(), null, 0, Map.of());
    }

    /** The same for a report alone, in which each rank has another number. */
    public Snapshot forReport(IntUnaryOperator renumbering) {
        List<Wait> renumbered = new ArrayList<>();
        for (Wait wait : waits) {
            var ranks = new BitSet();
            wait.awaited.stream().map(renumbering).filter(rank -> rank >= 0).forEach(ranks::set);
            renumbered.add(new Wait(wait.call, wait.caller, wait.waitedNs, ranks));
        }
        return new Snapshot(renumbered, notes, new BitSet(), null, 0, Map.of());
    }

    boolean blocked() {
        return block != null;
    }

    boolean breakable() {
        return block != null && block.breakable;
    }

    List<String> senders() {
        return block == null ? List.of() : block.senders;
    }

    long longestWaitNs() {
        return waits.isEmpty() ? 0 : waits.getFirst().waitedNs;
    }

    Count countWith(int peer) {
        return counts.getOrDefault(peer, Count.NONE);
    }

    public byte[] encode() {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeInt(waits.size());
            for (Wait wait : waits) {
                write(out, wait.call);
                write(out, wait.caller);
                out.writeLong(wait.waitedNs);
                write(out, wait.awaited);
            }
            write(out, notes);
            write(out, awaited);
            out.writeBoolean(blocked());
            write(out, senders());
            out.writeBoolean(breakable());
            out.writeLong(mark);
            out.writeInt(counts.size());
            for (var entry : counts.entrySet()) {
                out.writeInt(entry.getKey());
                out.writeLong(entry.getValue().sent);
                out.writeLong(entry.getValue().received);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    public static Snapshot decode(byte[] bytes) {
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            List<Wait> waits = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                waits.add(new Wait(in.readUTF(), in.readUTF(), in.readLong(), readRanks(in)));
            }
            List<String> notes = readTexts(in);
            BitSet awaited = readRanks(in);
            boolean blocked = in.readBoolean();
            var block = new Block(readTexts(in), in.readBoolean());
            long mark = in.readLong();
            Map<Integer, Count> counts = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                counts.put(in.readInt(), new Count(in.readLong(), in.readLong()));
            }
            return new Snapshot(waits, notes, awaited, blocked ? block : null, mark, counts);
        } catch (IOException e) {
            return of("sent a damaged status");
        }
    }

    private static void write(DataOutputStream out, String text) throws IOException {
        out.writeUTF(text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...");
    }

    private static void write(DataOutputStream out, BitSet ranks) throws IOException {
        byte[] bits = ranks.toByteArray();
        out.writeInt(bits.length);
        out.write(bits);
    }

    private static void write(DataOutputStream out, List<String> texts) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) write(out, text);
    }

    private static List<String> readTexts(DataInputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) texts.add(in.readUTF());
        return texts;
    }

    private static BitSet readRanks(DataInputStream in) throws IOException {
        return BitSet.valueOf(in.readNBytes(Math.max(0, in.readInt())));
    }
}
