package io.rankwire.internal.recovery;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An agreement's lists and sets, as runs of members. Most members contribute the same and few are lost, so neither grows
 * with their number.
 *
 * <pre>
 * list   | members 4 | bytes 2, or ABSENT | contribution |  for each run, from member 0 on
 * set    | runs 4 |  and then  | first 4 | end 4 |  for each
 * </pre>
 */
final class Runs {
    private static final short ABSENT = -1;

    private Runs() {}

    /** {@code contributionOf} gives null for a member that is left out. */
    static ByteBuffer list(int size, IntFunction<byte @Nullable []> contributionOf) {
        var list = new ByteArrayOutputStream();
        for (int first = 0, end = 1; first < size; first = end++) {
            byte[] contribution = contributionOf.apply(first);
            while (end < size && Arrays.equals(contribution, contributionOf.apply(end))) end++;
            list.writeBytes(ByteBuffer.allocate(Integer.BYTES + Short.BYTES)
                    .putInt(end - first)
                    .putShort(contribution == null ? ABSENT : (short) contribution.length)
                    .array());
            if (contribution != null) list.writeBytes(contribution);
        }
        return ByteBuffer.wrap(list.toByteArray());
    }

    /** The members that are on a list. */
    static BitSet listed(ByteBuffer list) {
        var listed = new BitSet();
        forEachRun(list, (first, end, _) -> listed.set(first, end));
        return listed;
    }

    static SortedMap<Integer, ByteBuffer> contributions(ByteBuffer list) {
        SortedMap<Integer, ByteBuffer> all = new TreeMap<>();
        forEachRun(list, (first, end, contribution) -> {
            for (int member = first; member < end; member++) all.put(member, contribution.duplicate());
        });
        return all;
    }

    static void addTo(Map<Integer, byte[]> contributions, ByteBuffer list) {
        forEachRun(list, (first, end, contribution) -> {
            byte[] bytes = new byte[contribution.remaining()];
            contribution.get(bytes);
            for (int member = first; member < end; member++) contributions.put(member, bytes);
        });
    }

    @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
    static byte[] set(BitSet members) {
        var edges = ByteBuffer.allocate(Integer.BYTES * (1 + 2 * members.cardinality()))
                .putInt(0);
        int runs = 0;
        for (int first = members.nextSetBit(0); first >= 0; runs++) {
            int end = members.nextClearBit(first);
            edges.putInt(first).putInt(end);
            first = members.nextSetBit(end);
        }
        return Arrays.copyOf(edges.putInt(0, runs).array(), edges.position());
    }

    static BitSet readSet(ByteBuffer in) {
        var members = new BitSet();
        for (int runs = in.getInt(); runs > 0; runs--) members.set(in.getInt(), in.getInt());
        return members;
    }

    private interface Run {
        void accept(int first, int end, ByteBuffer contribution);
    }

    private static void forEachRun(ByteBuffer list, Run action) {
        ByteBuffer in = list.duplicate();
        for (int first = 0, end; in.hasRemaining(); first = end) {
            end = first + in.getInt();
            int bytes = in.getShort();
            if (bytes == ABSENT) continue;
            action.accept(first, end, in.slice(in.position(), bytes));
            in.position(in.position() + bytes);
        }
    }
}
