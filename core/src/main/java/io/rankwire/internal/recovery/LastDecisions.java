package io.rankwire.internal.recovery;

import io.rankwire.internal.protocol.match.Context;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a rank that closes its job leaves behind of its decisions, since it answers nobody afterwards. All ranks get it,
 * so a checksum stands for each list. That only has to tell apart the few proposals of one agreement.
 *
 * <p>A rank that lags behind is in the last agreement that it shared with this one. So those come first, and then the
 * latest of all, for programs that agree on several threads.
 *
 * <pre>
 * | its id of the communicator 4 | topic 8 | number 4 | checksum 4 |  for each decision
 * </pre>
 */
final class LastDecisions {
    private static final int LATEST = 8;

    /** Bounds what the launcher sends each host for each rank. */
    private static final int MAX_ENTRIES = 64;

    private static final int ENTRY_BYTES = 20;

    /** What they say of a proposal. */
    enum Verdict {
        NONE,
        DECIDED,
        /** Another list was decided, or a later agreement. */
        OVERRULED
    }

    private record Entry(int id, long topic, int number, int checksum) {}

    private final @Nullable Entry[] lastWithRank;
    private final Deque<Entry> latest = new ArrayDeque<>();

    LastDecisions(int ranks) {
        lastWithRank = new Entry[ranks];
    }

    /** An empty list is a failure to decide, and so says nothing. */
    void add(AgreementMessage decision, Context members, int ownRank) {
        if (!decision.body().hasRemaining()) return;
        var entry = new Entry(decision.to(), decision.topic(), decision.number(), checksum(decision.body()));
        for (int member = 0; member < members.size(); member++) lastWithRank[members.rankOf(member)] = entry;
        lastWithRank[ownRank] = null;
        latest.addFirst(entry);
        if (latest.size() > LATEST) latest.removeLast();
    }

    byte[] encode() {
        Set<Entry> entries = new LinkedHashSet<>();
        for (Entry entry : lastWithRank) {
            if (entry != null && entries.size() < MAX_ENTRIES - LATEST) entries.add(entry);
        }
        entries.addAll(latest);
        ByteBuffer out = ByteBuffer.allocate(entries.size() * ENTRY_BYTES);
        for (Entry entry : entries)
            out.putInt(entry.id).putLong(entry.topic).putInt(entry.number).putInt(entry.checksum);
        return out.array();
    }

    /** {@code id} is the closed rank's for the communicator. */
    static Verdict on(byte[] encoded, int id, long topic, int number, ByteBuffer proposal) {
        Verdict verdict = Verdict.NONE;
        for (ByteBuffer in = ByteBuffer.wrap(encoded); in.hasRemaining(); ) {
            var entry = new Entry(in.getInt(), in.getLong(), in.getInt(), in.getInt());
            if (entry.id != id || entry.topic != topic || entry.number < number) continue;
            if (entry.number == number && entry.checksum == checksum(proposal)) return Verdict.DECIDED;
            verdict = Verdict.OVERRULED;
        }
        return verdict;
    }

    private static int checksum(ByteBuffer list) {
        var crc = new CRC32C();
        crc.update(list.duplicate());
        return (int) crc.getValue();
    }
}
