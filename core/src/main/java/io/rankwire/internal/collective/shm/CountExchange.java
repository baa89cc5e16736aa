package io.rankwire.internal.collective.shm;

import io.rankwire.internal.memory.Raw;

/**
 * Opens a step whose members do not all know the sizes of its blocks. They learn the longest, which decides the number of
 * chunks, and check what they are to get. Each posts one chunk of longs:
 *
 * <pre>
 * LONGEST       the bytes of the longest block that it has for anyone, itself included
 * FIRST_COUNT   the bytes that it has for each member
 * </pre>
 */
final class CountExchange extends Exchange {
    private static final int LONGEST = 0;
    private static final int FIRST_COUNT = 8;

    /** The first member that has another count for this one than it expects, or {@link Channel#NOBODY}. */
    int dissenter;

    long dissentersBytes;

    CountExchange(Channel channel, Operands data) {
        super(channel, data);
    }

    @Override
    void prepare(int chunkBytes) {
        divide(FIRST_COUNT + (long) size * Long.BYTES, chunkBytes, 1);
        flowAmongAll();
    }

    @Override
    long reach(long count) {
        return 0;
    }

    @Override
    void fill(long index, long address) {
        // The root of a gather posts no block, but copies its own in the same pieces.
        long longest = data.step.count() * data.unitBytes;
        for (int member = 0; member < size; member++) {
            long bytes = data.step.unitsTo(member) * data.unitBytes;
            Raw.putLong(address + FIRST_COUNT + (long) member * Long.BYTES, bytes);
            longest = Math.max(longest, bytes);
        }
        Raw.putLong(address + LONGEST, longest);
        data.longestBytes = longest;
    }

    @Override
    void consume(long index, long chunk) {
        dissenter = Channel.NOBODY;
        for (int member = size - 1; member >= 0; member--) {
            if (member == self) continue;
            long counts = payload(member, chunk);
            data.longestBytes = Math.max(data.longestBytes, Raw.getLong(counts + LONGEST));
            long bytes = Raw.getLong(counts + FIRST_COUNT + (long) self * Long.BYTES);
            if (bytes != data.step.unitsFrom(member) * data.unitBytes) {
                dissenter = member;
                dissentersBytes = bytes;
            }
        }
    }
}
