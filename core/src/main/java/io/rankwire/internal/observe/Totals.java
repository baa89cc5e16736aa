package io.rankwire.internal.observe;

import io.rankwire.internal.protocol.inspect.Tally;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one rank's calls, regions, lanes and waits add up to; or, merged, what all ranks' do. */
public final class Totals {
    /** A program that makes up a name for each region has the later ones added up as one. */
    private static final int MAX_REGION_NAMES = 256;

    private final Map<String, Calls> calls = new TreeMap<>();
    private final Map<String, Calls> regions = new TreeMap<>();
    private final Map<String, Long> bytesByLane = new TreeMap<>();
    private final Map<Integer, Long> waitedNsByRank = new TreeMap<>();

    /** All calls or regions of one name. */
    public record Calls(long count, long totalNs, long longestNs, long bytes) {
        Calls plus(Calls more) {
            return new Calls(
                    count + more.count,
                    totalNs + more.totalNs,
                    Math.max(longestNs, more.longestNs),
                    bytes + more.bytes);
        }
    }

    public Map<String, Calls> calls() {
        return calls;
    }

    public Map<String, Calls> regions() {
        return regions;
    }

    public Map<String, Long> bytesByLane() {
        return bytesByLane;
    }

    /** How long each other rank was waited for. A wait for several is shared among them. */
    public Map<Integer, Long> waitedNsByRank() {
        return waitedNsByRank;
    }

    void addCall(String name, long bytes, long durationNs) {
        calls.merge(name, new Calls(1, durationNs, durationNs, bytes), Calls::plus);
    }

    void addRegion(String name, long durationNs) {
        boolean hasRoom = regions.size() < MAX_REGION_NAMES || regions.containsKey(name);
        regions.merge(hasRoom ? name : "(other regions)", new Calls(1, durationNs, durationNs, 0), Calls::plus);
    }

    void addWait(BitSet ranks, long durationNs) {
        ranks.stream().forEach(rank -> waitedNsByRank.merge(rank, durationNs / ranks.cardinality(), Long::sum));
    }

    byte[] encode(List<Tally> tallies) {
        bytesByLane.clear();
        for (Tally tally : tallies) {
            tally.bytesSentByLane().forEach((lane, bytes) -> bytesByLane.merge(lane, bytes, Long::sum));
        }
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            for (Map<String, Calls> table : List.of(calls, regions)) {
                out.writeInt(table.size());
                for (var entry : table.entrySet()) {
                    Calls sum = entry.getValue();
                    out.writeUTF(entry.getKey());
                    for (long value : List.of(sum.count, sum.totalNs, sum.longestNs, sum.bytes)) out.writeLong(value);
                }
            }
            out.writeInt(bytesByLane.size());
            for (var entry : bytesByLane.entrySet()) {
                out.writeUTF(entry.getKey());
                out.writeLong(entry.getValue());
            }
            out.writeInt(waitedNsByRank.size());
            for (var entry : waitedNsByRank.entrySet()) {
                out.writeInt(entry.getKey());
                out.writeLong(entry.getValue());
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** Adds what a rank has sent. */
    public Totals merge(byte[] encoded) {
        try (var in = new DataInputStream(new ByteArrayInputStream(encoded))) {
            for (Map<String, Calls> table : List.of(calls, regions)) {
                for (int left = in.readInt(); left > 0; left--) {
                    table.merge(
                            in.readUTF(),
                            new Calls(in.readLong(), in.readLong(), in.readLong(), in.readLong()),
                            Calls::plus);
                }
            }
            for (int left = in.readInt(); left > 0; left--) bytesByLane.merge(in.readUTF(), in.readLong(), Long::sum);
            for (int left = in.readInt(); left > 0; left--)
                waitedNsByRank.merge(in.readInt(), in.readLong(), Long::sum);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
        return this;
    }
}
