package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Sibling;
import org.jspecify.annotations.Nullable;

/**
 * What one communicator has in a rank's {@link Segment}:
 *
 * <pre>
 * RESERVE         a buffer for one long chunk
 * FIRST_CHANNEL   a channel for each group that the rank may be in; see Channel
 * </pre>
 *
 * Long chunks go in the segment's ring. Ranks may start calls on several communicators in different orders, so a chunk of
 * another communicator can stay unread until this one has finished. Hence <em>a communicator never waits for another's
 * buffer</em>: if others hold the whole ring, it goes on through its reserve. Readers learn from each chunk where it lies.
 */
public final class ControlBlock {
    private static final int RESERVE = 0;
    private static final int FIRST_CHANNEL = GroupStep.CHUNK_BYTES;

    static {
        if (FIRST_CHANNEL + MemoryGroup.CHANNELS * Channel.BYTES > CommonMemory.CONTROL_BLOCK_BYTES)
            throw new AssertionError("the channels do not fit a control block");
    }

    final Segment segment;
    private final int[] ranks;
    private final int self;
    private final int[] numbers;
    private final long firstChunk;
    private final ChunkBuffer reserve;
    private final @Nullable Channel[] channels = new Channel[MemoryGroup.CHANNELS];

    ControlBlock(Segment segment, int[] ranks, int self, int[] numbers, long firstChunk) {
        this.segment = segment;
        this.ranks = ranks;
        this.self = self;
        this.numbers = numbers;
        this.firstChunk = firstChunk;
        reserve = new ChunkBuffer(Segment.blockOffset(numbers[self]) + RESERVE);
    }

    /** Gives it back. Not after a failure: the members' chunk numbers may differ then, and some may never finish reading. */
    public void retire() {
        long nextChunk = firstChunk;
        for (Channel channel : channels) {
            if (channel != null) nextChunk = Math.max(nextChunk, channel.nextChunk);
        }
        segment.retire(this, nextChunk);
    }

    int number() {
        return numbers[self];
    }

    /** The number of the control block of a rank of the communicator. */
    int numberOf(int rank) {
        return numbers[rank];
    }

    /** What each member of a group shows to the others, or null unless they all share this JVM's heap. */
    Sibling @Nullable [] siblings(MemoryGroup group) {
        Sibling[] siblings = new Sibling[group.size()];
        for (int member = 0; member < siblings.length; member++) {
            Sibling sibling = segment.siblingOf(ranks[group.rank(member)]);
            if (sibling == null) return null;
            siblings[member] = sibling;
        }
        return siblings;
    }

    /** Each member opens a group's channel at its first step there. */
    Channel open(MemoryGroup group, int me) {
        long[] segments = new long[group.size()];
        long[] addresses = new long[group.size()];
        for (int member = 0; member < segments.length; member++) {
            int rank = group.rank(member);
            segments[member] = segment.addressOf(ranks[rank]);
            addresses[member] = segments[member]
                    + Segment.blockOffset(numbers[rank])
                    + FIRST_CHANNEL
                    + (long) group.channel() * Channel.BYTES;
        }
        var channel = new Channel(this, group, me, segments, addresses, firstChunk);
        channels[group.channel()] = channel;
        return channel;
    }

    /** The buffer for the next long chunk. If it is not free, it holds an earlier chunk of this very communicator. */
    ChunkBuffer nextBuffer() {
        ChunkBuffer[] ring = segment.ring;
        for (int tried = 0; tried < ring.length; tried++) {
            ChunkBuffer buffer = ring[segment.oldest];
            if (buffer.channel == null || buffer.channel.block.equals(this) || buffer.isFree()) return buffer;
            skip();
        }
        return reserve;
    }

    /** Says that the buffer from {@link #nextBuffer} now holds a chunk. */
    void filled(ChunkBuffer buffer, Channel channel, long chunk) {
        if (!channel.equals(buffer.channel)) buffer.channel = channel;
        buffer.chunk = chunk;
        if (!buffer.equals(reserve)) skip();
    }

    boolean isRead() {
        for (Channel channel : channels) {
            if (channel != null && channel.laggard(channel.lastPosted()) != Channel.NOBODY) return false;
        }
        return true;
    }

    private void skip() {
        segment.oldest = segment.oldest + 1 == segment.ring.length ? 0 : segment.oldest + 1;
    }
}
